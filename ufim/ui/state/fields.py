"""Every choice that a visitor can make. A field that is added here is kept by reloads, links and workspaces.

A field's name is its name in the address. None means "whatever suits the data". Bounds are those of the field's widget.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

FIRST_SAMPLE = "garage"
THRESHOLDS = ("min_count", "min_support")
CONDITIONS = ("where", "include", "exclude", "min_len", "max_len")

Whole = Annotated[int, Field(ge=1, le=10**9)]
Positive = Annotated[float, Field(ge=1e-12, le=1e15)]
Share = Annotated[float, Field(ge=1e-12, le=1)]
Probability = Annotated[float, Field(ge=0, le=1)]
Tau = Annotated[float, Field(ge=0.000001, le=0.999999)]
Items = list[str]


class Part(BaseModel):
    """Some fields, each checked whenever it is set."""

    model_config = ConfigDict(validate_assignment=True, allow_inf_nan=False)


class Question(Part):
    """The keywords of `ufim.mine`. The threshold is a count or a share, whichever was set last."""

    min_count: Positive | None = None
    min_support: Share | None = None
    top: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    min_probability: Tau | None = None
    maximal: bool = False
    where: str = ""
    include: Items = []
    exclude: Items = []
    min_len: Whole = 1
    max_len: Whole | None = None
    algorithm: str = "auto"

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in THRESHOLDS:
            super().__setattr__(name, value)
        elif value is not None:
            super().__setattr__(name, value)
            super().__setattr__(THRESHOLDS[name == "min_count"], None)

    def keywords(self, *names: str) -> dict[str, Any]:
        """These keywords, or all, where they are set. `top` sets aside those that it cannot go with."""
        set_aside = {*THRESHOLDS, "min_probability", "maximal"} if self.top and not names else None
        return self.model_dump(include=set(names or Question.model_fields), exclude=set_aside, exclude_defaults=True)

    def count(self, total: float) -> float:
        """The threshold as a number out of `total` transactions."""
        return self.min_count or float(f"{(self.min_support or 1) * total:.15g}")


class LessonChoices(Part):
    dragged: dict[str, Probability] = {}
    """The probabilities that were dragged in the player, by cell."""


class ItemsetsChoices(Part):
    holding: Items = []
    shortest: Annotated[int, Field(ge=1, le=10)] | None = None
    order: str | None = None
    test: bool = False
    within: list[str] | None = None
    cluster: list[str] = []
    beats_chance: bool = False
    summary_size: Annotated[int, Field(ge=1, le=500)] = 30
    by: str | None = None
    groups_as: str | None = None
    evidence: str | None = None
    probability_columns: bool = False
    inspected: Items | None = None
    min_confidence: Probability = 0.3
    consequent: Items = []
    min_lift: Annotated[float, Field(ge=0, le=1e6)] | None = None
    min_improvement: Annotated[float, Field(ge=0, le=1)] | None = None
    rules_by: str = "confidence"
    rules_as: str = "Table"
    cut: Annotated[float, Field(ge=0.05, le=1)] = 0.5


class TreesChoices(LessonChoices):
    probabilities: str | None = None


class ConstraintsChoices(LessonChoices):
    focus: Annotated[int, Field(ge=0)] = 0
    """Which comparison the plots are about."""
    pinned: str = ""
    """A constraint to compare the present one with."""
    part: str | None = None
    inspected: Items | None = None
    evidence: str | None = None
    search: str | None = None
    lattice: Annotated[Items, Field(max_length=6)] | None = None


class MaximalChoices(LessonChoices):
    tau: Tau | None = None
    itemset: Items | None = None
    holding: Items = []
    part: str | None = None


class StreamsChoices(Question, LessonChoices):
    """A stream has a question of its own, as its threshold applies to one window."""

    by: str | None = None
    size: Whole | None = None
    window: Annotated[int, Field(ge=1, le=10_000)] | None = None
    landmark: bool = False
    decay: Annotated[float, Field(ge=0.05, le=1)] = 1.0
    pre_min_count: Positive | None = None
    pre_min_support: Annotated[float, Field(gt=0, le=1)] | None = None
    day_first: bool | None = None
    typed: list[str] = []
    """The text of each batch that was added."""
    followed: list[Items] | None = None
    also_followed: Items = []
    part: str | None = None
    end: Whole | None = None
    every: Whole | None = None


class DataChoices(Part):
    """What is chosen for one data set: the question, and each page's own choices under that page's name."""

    question: Question = Question()
    itemsets: ItemsetsChoices = ItemsetsChoices()
    trees: TreesChoices = TreesChoices()
    constraints: ConstraintsChoices = ConstraintsChoices()
    maximal: MaximalChoices = MaximalChoices()
    streams: StreamsChoices = StreamsChoices()
    excerpts: dict[str, "DataChoices"] = {}
    """For each page whose lesson teaches from an excerpt: what is chosen for that."""


class Page(Part):
    """What a page keeps whatever its data."""

    view: str | None = None


class ExamplePage(Page):
    """A page that shows an example, the loaded data or a typed table. The address has these as `data` and `table`."""

    lesson: str | None = None
    source: Literal["Example", "My data", "Typed table"] | None = None
    example: str | None = None
    table: str = ""
    table_is_private: bool = False
    """It began as a copy of uploaded data, so no link may carry it."""


class StreamsPage(ExamplePage):
    live_window: Annotated[int, Field(ge=1, le=30)] = 8
    live_decay: Annotated[float, Field(ge=0.05, le=0.95)] = 0.9
    live_share: Annotated[float, Field(ge=0.01, le=0.4)] = 0.15


class StartPage(Page):
    tyres: Annotated[list[Probability], Field(min_length=3, max_length=3)] = [0.9, 0.5, 0.0]
    oil: Annotated[list[Probability], Field(min_length=3, max_length=3)] = [0.8, 1.0, 0.4]
    itemset: str | None = None


class CoursePage(Page):
    chapter: Annotated[int, Field(ge=1, le=9)] = 1
    topic: str | None = None


class DataPage(Page):
    way: str | None = None


class ExperimentsPage(Page):
    experiment: str | None = None
    on: Literal["Synthetic", "My data"] = "Synthetic"
    size: Annotated[int, Field(ge=10, le=1_000_000)] | None = None
    percent: Annotated[float, Field(ge=1e-7, le=100)] | None = None


class State(Part):
    """Each page's choices under that page's name, and each data set's under its key."""

    loaded: str = FIRST_SAMPLE
    datasets: dict[str, DataChoices] = {}
    shown: dict[str, str] = {}
    """The key of the data that each page last showed."""

    start: StartPage = StartPage()
    course: CoursePage = CoursePage()
    data: DataPage = DataPage()
    itemsets: Page = Page()
    trees: ExamplePage = ExamplePage()
    constraints: ExamplePage = ExamplePage()
    maximal: ExamplePage = ExamplePage()
    streams: StreamsPage = StreamsPage()
    experiments: ExperimentsPage = ExperimentsPage()
