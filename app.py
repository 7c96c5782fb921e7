"""The explorer's navigation. Open it with `ufim`, or with `streamlit run app.py`."""

import streamlit as st

from ufim.ui.server.guards import MIDDLEWARE
from ufim.ui.server.lifespan import lifespan
from ufim.ui.widgets.page import show_app, show_crash

LEARN = ("course", "trees", "experiments")
ANALYSE = ("data", "itemsets", "constraints", "maximal", "streams")


def main() -> None:
    show_app(
        [
            st.Page(f"pages/{name}.py", title=name.capitalize(), default=name == "start")
            for name in ("start", *LEARN, *ANALYSE)
        ]
    )


app = st.App(main, lifespan=lifespan, middleware=MIDDLEWARE, on_script_error=show_crash)
