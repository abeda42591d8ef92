"""Build the course as a static site, in both languages, from the saved notebooks."""

import argparse
from pathlib import Path

from tools.lessons import ROOT
from tools.site.build import build
from tools.site.pages import SiteError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.site", description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=ROOT / "_site", help="where to write (_site)"
    )
    parser.add_argument(
        "--repository",
        default="",
        metavar="URL",
        help="the web address of the course's repository, for the install instructions",
    )
    options = parser.parse_args()
    if options.repository and not options.repository.startswith(("https://", "http://")):
        parser.error("--repository needs a web address, such as https://github.com/NAME/COURSE")
    try:
        build(options.folder, options.repository.rstrip("/").removesuffix(".git"))
    except SiteError as error:
        parser.exit(1, f"{error}\n")
    print(f"Built the site. Open {options.folder / 'index.html'}")


if __name__ == "__main__":
    main()
