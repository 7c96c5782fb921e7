import subprocess
import sys

STARTING = """
import asyncio, sys
from ufim.ui.server.lifespan import lifespan

async def start():
    async with lifespan(None):
        print("pandas" in sys.modules and "polars" in sys.modules)

asyncio.run(start())
"""


def test_no_page_can_meet_a_half_imported_dataframe_library():
    assert subprocess.check_output([sys.executable, "-c", STARTING], text=True) == "True\n"
