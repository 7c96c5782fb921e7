"""The commands, and what becomes of their mistakes."""

import shlex
from collections.abc import Sequence
from typing import Annotated

import typer

from ufim.cli.findings import compare, summarise, supports
from ufim.cli.generate import generate
from ufim.cli.messages import say, with_flags
from ufim.cli.mine import explain, mine, rules
from ufim.cli.open import open_file
from ufim.cli.options import NoBrowser, Port, spread
from ufim.cli.stream import stream
from ufim.cli.teaching import course, homework
from ufim.model.errors import UfimError, WithChoices, as_flags

COMMANDS = {
    command.__name__: command
    for command in (mine, rules, compare, summarise, supports, explain, stream, generate, course, homework)
}

# Plain help spares the time that Typer's Rich takes to load.
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in COMMANDS.values():
    app.command()(spread(command))
app.command("open")(spread(open_file))


@app.callback(invoke_without_command=True)
def explore(
    context: typer.Context,
    port: Port = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    no_browser: NoBrowser = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Frequent itemsets in uncertain data. Without a command, this opens the explorer."""
    if version:
        from importlib.metadata import version as version_of

        print(f"ufim {version_of('ufim')}")
    elif context.invoked_subcommand is None:
        from ufim.ui.server.launch import launch

        launch(port, host, browser=not no_browser)


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit status."""
    try:
        app(list(arguments), prog_name="ufim")
    except SystemExit as end:
        return int(end.code or 0)
    except WithChoices as error:
        say(f"Error: {error.worded(with_flags(error.problem), lambda options: shlex.join(as_flags(options)))}")
    except UfimError as error:
        say(f"Error: {with_flags(str(error))}")
    except MemoryError:
        say("Error: Out of memory. Raise the threshold, or split the data into files and mine their folder.")
    except OSError as error:
        say(f"Error: {error.strerror or error}.")
    return 1
