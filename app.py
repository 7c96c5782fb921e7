"""The explorer's navigation. Open it with `ufim`, or with `streamlit run app.py`."""

import streamlit as st

from ufim.ui.server.guards import MIDDLEWARE
from ufim.ui.server.lifespan import lifespan
from ufim.ui.widgets.page import show_app, show_crash


def main() -> None:
    show_app(
        [
            st.Page("pages/start.py", title="Start", icon=":material/home:", default=True),
            st.Page("pages/data.py", title="Data", icon=":material/table:"),
            st.Page("pages/itemsets.py", title="Itemsets", icon=":material/search_insights:"),
            st.Page("pages/trees.py", title="Trees", icon=":material/account_tree:"),
            st.Page("pages/constraints.py", title="Constraints", icon=":material/filter_alt:"),
            st.Page("pages/maximal.py", title="Maximal", icon=":material/vertical_align_top:"),
            st.Page("pages/streams.py", title="Streams", icon=":material/waves:"),
            st.Page("pages/experiments.py", title="Experiments", icon=":material/science:"),
        ]
    )


app = st.App(main, lifespan=lifespan, middleware=MIDDLEWARE, on_script_error=show_crash)
