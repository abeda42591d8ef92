"""Run Sphinx once for each language, and put the results together in one folder."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.lessons import ROOT
from tools.site import fonts
from tools.site.pages import FOLDERS, SiteError, pages

_MARK = ".softmax-site"  # in a folder that we built, and so may replace
_LOCALES = {"en": "en", "zh": "zh_CN"}


def build(folder: Path, repository: str = "") -> None:
    """After a `SiteError` the folder is as it was."""
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_free and not (folder / _MARK).is_file():
        raise SiteError(f"{folder} holds something other than this site. Name a new folder.")
    pages()  # refused here, a page gets a plain message and not Sphinx's traceback
    with TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        site = Path(name, "site")
        runs = pool.map(lambda each: _sphinx(Path(name, each), each, repository), FOLDERS)
        for place, edition in zip(FOLDERS.values(), runs, strict=True):
            shutil.copytree(edition, site / place)
        shown = "".join(page.read_text(encoding="utf-8") for page in site.rglob("*.html"))
        fonts.write(site / "fonts", shown)
        (site / _MARK).touch()
        (site / ".nojekyll").touch()  # or GitHub Pages may leave out the folder _static
        for old in folder.glob("*"):  # the folder itself stays, since it may be being served
            shutil.rmtree(old) if old.is_dir() and not old.is_symlink() else old.unlink()
        shutil.copytree(site, folder, dirs_exist_ok=True)


def _sphinx(scratch: Path, language: str, repository: str) -> Path:
    (scratch / "source").mkdir(parents=True)  # extension.py fills it
    command = [sys.executable, "-X", "utf8", "-m", "sphinx", "--quiet", "--fail-on-warning"]
    command += ["--no-color", "--conf-dir", str(Path(__file__).parent)]
    command += ["--doctree-dir", str(scratch / "doctrees")]
    command += ["-D", f"language={_LOCALES[language]}", "-D", f"repository={repository}"]
    command += [str(scratch / "source"), str(scratch / "html")]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SiteError(f"The site was not built:\n{done.stderr.strip()}")
    return scratch / "html"
