"""Run the notebooks afresh and tidy them for a commit, carrying the code over to the Chinese."""

import argparse
import sys

from nbclient.exceptions import CellExecutionError

from tools import catalogue, lessons, translation


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.refresh", description=__doc__)
    parser.add_argument(
        "notebooks", nargs="*", type=lessons.named, metavar="NN", help="as 03 hw1 (default: all)"
    )
    chosen = parser.parse_args().notebooks or lessons.ALL
    catalogue.update()
    for path in chosen:
        english, twin = lessons.read(path), lessons.chinese(path)
        chinese = translation.carry_over(english, lessons.read(twin) if twin.exists() else None)
        for notebook, target in [(english, path), (chinese, twin)]:
            try:
                lessons.execute(notebook)
            except CellExecutionError as error:
                sys.exit(f"{target.relative_to(lessons.ROOT)} failed and was not changed.\n{error}")
            lessons.write(notebook, target)
            print("refreshed", target.relative_to(lessons.ROOT))
        translation.list_what_is_left(english, chinese)


if __name__ == "__main__":
    main()
