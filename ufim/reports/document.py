"""A result as one HTML file that opens offline: its data, its question, its table, its figures and its code."""

import os
from collections.abc import Iterable, Mapping
from datetime import date
from html import escape
from importlib.metadata import version
from pathlib import Path
from string import Template
from typing import Any

import polars as pl
from plotly.offline import get_plotlyjs

from ufim.analysis.association import Rules
from ufim.analysis.groups import GroupShares
from ufim.figures.groups import group_grid
from ufim.figures.lattice import result_lattice
from ufim.figures.matrix import itemset_matrix
from ufim.figures.network import item_network
from ufim.figures.rules import rule_graph, rule_scatter
from ufim.figures.style import item_colour, tint
from ufim.formats.writing import save
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.words import counted
from ufim.reports.recipe import Recipe, given, without_folders

MOST_ROWS = 5000
_TEMPLATE = Path(__file__).with_name("report.html")
_ITEMSET_FIGURES = {
    "Each column is an itemset: its dots mark its items, and the bar above is its support.": itemset_matrix,
    "Two items are linked when a frequent itemset holds both.": item_network,
    "Each itemset is linked to its subsets, which are always at least as frequent.": result_lattice,
}
_FIGURES: dict[type, Any] = {
    Rules: {"Each point is a rule.": rule_scatter, "Each arrow is a rule.": rule_graph},
    GroupShares: {"Each cell is an itemset's share of a group's transactions.": group_grid},
}
_MEANINGS = {
    "min_count": "Threshold, in transactions",
    "min_support": "Threshold, as a share of the transactions",
    "top": "Itemsets of highest expected support",
    "min_probability": "Least probability of reaching the threshold",
    "maximal": "Maximal itemsets only",
    "where": "Constraint",
    "include": "Every itemset holds",
    "exclude": "No itemset holds",
    "min_len": "Fewest items",
    "max_len": "Most items",
    "min_confidence": "Minimum confidence",
    "consequent": "Items allowed on the right",
    "min_lift": "Minimum lift",
    "min_improvement": "Minimum improvement",
    "significance": "Tested against chance",
    "within": "Allowing for",
    "cluster": "Clusters",
    "max_q": "Only rows with a q-value up to",
    "weak_share": "With the share that rests on weak scores",
    "by": "Groups",
    "k": "Size of the summary",
    "holding": "Only rows that hold",
    "shortest": "Only rows of at least this many items",
    "highest": "Highest first, by",
    "probabilities": "Probability columns",
}
_PLOT_OPTIONS = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]], "responsive": True}


def report(
    result: Itemsets | Rules, path: str | os.PathLike[str], *, title: str | None = None, probabilities: bool = False
) -> None:
    """Save itemsets or rules as an HTML report. `probabilities` adds the two probabilistic columns."""
    if not isinstance(result, Itemsets | Rules):
        raise UfimError('Give a result, and then a path: ufim.report(found, "birds.html").')
    found = _itemsets(result)
    flags = found.task.query.keywords() | {"algorithm": found.algorithm, "probabilities": probabilities}
    if isinstance(result, Rules):
        flags |= {**result.asked, "probabilities": False}
    recipe = Recipe(without_folders(found.task.db.origin), flags, "rules" if isinstance(result, Rules) else "mine")
    remark = "This code asks the question above. It does not pick rows or add columns, as may have been done since."
    save(report_html(result, recipe, title=title, remark=remark).encode(), path)


def report_html(result: Itemsets | Rules, recipe: Recipe, *, title: str | None = None, remark: str = "") -> str:
    found, is_rules = _itemsets(result), isinstance(result, Rules)
    files = _listed(recipe.source["path"]) if recipe.source else "unnamed data"
    options = {"probabilities": True} if recipe.flags.get("probabilities") else {}
    question = {
        _MEANINGS.get(name, name.replace("_", " ").capitalize()): value for name, value in given(recipe.flags).items()
    }
    notes = [f"{found.algorithm} is approximate: it may miss itemsets, or report others."] * found.approximate
    if len(result) > MOST_ROWS:
        notes.append(f"The table has the first {MOST_ROWS:,} of {len(result):,} rows. The code below gives them all.")
    figures: Mapping[str, Any] = _FIGURES.get(type(result), _ITEMSET_FIGURES) if len(result) else {}
    return Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        title=escape(title or f"{'Association rules' if is_rules else 'Frequent itemsets'}: {files}"),
        made=f"Made with ufim {version('ufim')} on {date.today()}",
        data=_facts(_about(found.task.db, files, recipe)) + _paragraphs(found.task.db.notes),
        reading=_facts(found.task.db.options) or "<p>It was not read from a file.</p>",
        question=_facts(question),
        count=counted(len(result), "rule" if is_rules else "itemset"),
        notes=_paragraphs([*notes, *found.notes]),
        table=_table(result[:MOST_ROWS].to_polars(**options)) if len(result) else "",
        figures="".join(_figure(draw(result), caption, at) for at, (caption, draw) in enumerate(figures.items())),
        plotly=get_plotlyjs() if figures else "",
        code=_paragraphs([remark] * bool(remark))
        + "".join(f"<pre>{escape(code)}</pre>" for code in (recipe.python(), recipe.shell()) if code),
    )


def _itemsets(result: Itemsets | Rules) -> Itemsets:
    return result.itemsets if isinstance(result, Rules) else result


def _about(db: Database, files: str, recipe: Recipe) -> dict[str, Any]:
    size = f"{counted(round(db.total_weight), 'transaction')}, {counted(len(db.items), 'item')}"
    tables = recipe.source and recipe.source.get("attributes")
    attributes = _listed(list(db.attributes)) + f" (from {_listed(tables)})" * bool(tables)
    return {"Source": files, "Size": size} | ({"Attributes": attributes} if db.attributes else {})


def _listed(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(map(_listed, value)) if isinstance(value, list | tuple) else str(value)
    return text if text.strip() else repr(text) if text else "none"


def _facts(values: Mapping[str, Any]) -> str:
    rows = "".join(f"<dt>{escape(name)}</dt><dd>{escape(_listed(value))}</dd>" for name, value in values.items())
    return rows and f"<dl>{rows}</dl>"


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def _table(frame: pl.DataFrame) -> str:
    headings = "".join(
        f"<th{' class=n' * column.dtype.is_numeric()}><button>{escape(column.name.replace('_', ' '))}</button></th>"
        for column in frame
    )
    rows = "\n".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in frame.iter_rows())
    return f"<table><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table>"


def _cell(value: Any) -> str:
    if isinstance(value, list):
        chips = (f'<span style="background:{tint(item_colour(name))}">{escape(name)}</span>' for name in value)
        return f"<td>{' '.join(chips)}</td>"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"<td class=n>{value:.{6 if abs(value) < 1e5 else 12}g}</td>"
    return f"<td>{'' if value is None else escape(_listed(value))}</td>"


def _figure(figure: Any, caption: str, at: int) -> str:
    plot = figure.to_html(full_html=False, include_plotlyjs=False, config=_PLOT_OPTIONS, div_id=f"figure-{at}")
    return f"<figure>{plot}<figcaption>{caption}</figcaption></figure>"
