"""Build the manual as a static site in build/docs. `make docs` runs this."""

import shutil
import sys
from pathlib import Path

from docs.sphinx.pages import LIVE_PAGE, build_html
from ssa_core.site.live_page import live_page
from ssa_core.store.registry import APP_DEFAULT

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
SITE = ROOT / "build" / "docs"

shutil.rmtree(SITE, ignore_errors=True)
if not build_html(ROOT, SITE):
    sys.exit("The site is incomplete. Mend the warnings above in docs/ or in the docstrings.")
page, in_frame = live_page(APP_DEFAULT).content, (HERE / "in-frame.html").read_bytes()
(SITE / LIVE_PAGE).write_bytes(page.replace(b"</head>", in_frame + b"</head>", 1))
print(f"Open {SITE / 'index.html'}, or publish that folder on any static host.")
