"""Who handed in what: the platforms' downloads, a Hub's home folders and a plain folder."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import yaml

from softmax_course.marking._files import DEEPEST, Entry, Unreadable, walk
from softmax_course.marking._results import Result

_MOODLE = re.compile(r"(?P<name>.+?)_(?:(?P<id>\d+)_)?assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<name>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})[_.](?P<file>.+)")
_GROUP_NUMBER = r"_\d\d?(?=_\d+_(?:[1-9]\d\d+_|(?:text|link)\.html$))"  # the _1 of team_1
_CANVAS = re.compile(
    rf"(?:(?=(?:LATE_)?anon_)|(?P<name>.*?(?:{_GROUP_NUMBER})?)_)"
    r"(?P<late>LATE_|late_)?(?P<id>\d+|anon_[^\W_]+)"
    r"_(?:(?P<upload>[1-9]\d*)_(?=.)|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_GRADESCOPE = "submission_metadata.yml"
# What browsers, Jupyter, Windows and macOS add to the name of a second copy.
_COPY = re.compile(r"(?: ?\(\d{1,2}\)|-Copy\d+| - Copy| - 副本| copy(?: \d)?)+$")
_WORK = {".py", ".pdf", ".html", ".doc", ".docx", ".rar", ".7z", ".tar", ".gz", ".tgz"}
_WORKING_FOLDERS = {"softmax-lessons", "homework", "zh"}


@dataclass
class Student:
    name: str
    handed_in: list[Entry] = field(default_factory=list)  # in this run
    late: bool = False
    platform: str = ""
    ids: list[str] = field(default_factory=list)  # on that platform; the first tells them apart
    feedback: str = ""  # the name that its bulk upload needs for their page
    page: str = ""  # the name that it has in the output folder
    result: Result = field(default_factory=Result)
    sources: dict[str, str] = field(default_factory=dict)  # the digest that each last had
    # By item: what the teacher typed in review.csv, and the digest of the answer at that time.
    reviewed: dict[str, list[str]] = field(default_factory=dict)


def students(root: Entry, notebook_names: Collection[str]) -> tuple[list[Student], list[str]]:
    """The owner of each file or folder, and the names of the loose files that belong to nobody.

    It goes down through any folder or zip that only wraps the class. `notebook_names` are those
    under which the notebooks were handed out.
    """
    is_one = not root.list or (_is_folder(root) and _from_platform(root))
    entries, left_out = (root,) if is_one else root.children(), []
    for _ in range(DEEPEST):
        work = [entry for entry in entries if _is_work(entry)]
        left_out += [entry.name for entry in entries if not _is_work(entry)]
        if len(work) != 1 or not _wraps_class(work[0], root, notebook_names):
            break
        root, entries = work[0], work[0].children()
    return list(_owners(work)), left_out


def _owners(entries: list[Entry]) -> Iterator[Student]:
    may_be_canvas, title = _may_be_canvas(entries), _blackboard_title(entries)
    submitters = _gradescope_submitters(entries)
    for entry in (entry for entry in entries if entry.name != _GRADESCOPE):
        match = _from_platform(entry)
        if entry.name in submitters:
            for name, *ids in submitters[entry.name]:
                yield Student(name, [entry], platform="Gradescope", ids=list(filter(None, ids)))
        elif not match or (match.re is _CANVAS and not may_be_canvas):
            yield Student(_plain_name(entry), [entry])
        else:
            start = entry.name[: match.start("file")]
            file = replace(entry, name=match["file"] or entry.name)
            if match.re is _BLACKBOARD:
                name, time = match["name"].removeprefix(title), match["time"].split("-")
                is_dated = start.endswith(".") or file.may_be_notebook()  # a receipt, or an attempt
                dated = entry.name[match.start("time") :] if is_dated else file.name
                file = replace(file, name=dated, modified=tuple(map(int, time)))
                yield Student(name, [file], platform="Blackboard", ids=[name])
            elif match.re is _CANVAS:
                if match["upload"]:  # Canvas dates every file by the download
                    file = replace(file, modified=(int(match["upload"]),))
                name, late = match["name"] or match["id"], bool(match["late"])
                yield Student(name, [file], late, "Canvas", [match["id"]], f"{start}feedback.html")
            elif match["id"]:
                page = f"{match['name']}_{match['id']}_assignsubmission_file/feedback.html"
                yield Student(match["name"], [file], False, "Moodle", [match["id"]], page)
            else:
                yield Student(match["name"], [file])


def _blackboard_title(entries: list[Entry]) -> str:
    """What stands before every username. Both may hold a _, and a receipt says where they meet."""
    found = [(entry, m["name"]) for entry in entries if (m := _BLACKBOARD.fullmatch(entry.name))]
    for receipt, start in (pair for pair in found if pair[0].name.endswith(".txt")):
        named = re.match(r".*\((.+)\)", receipt.head(300).decode(errors="replace"))
        if named and start.endswith(f"_{named[1]}"):
            return start.removesuffix(named[1])
    return "".join(os.path.commonprefix([start for _, start in found]).rpartition("_")[:2])


def _gradescope_submitters(entries: list[Entry]) -> dict[str, list[list[str]]]:
    """By a submission's folder: the name, number and address of each who handed it in."""
    file = next((entry for entry in entries if entry.name == _GRADESCOPE), None)
    try:
        listed = yaml.load(file.read(), yaml.BaseLoader) if file else {}  # every value is text
        return {
            folder: [[who[":name"], who.get(":sid"), who.get(":email")] for who in people]
            for folder, about in listed.items()
            if (people := about[":submitters"])
        }
    except (yaml.YAMLError, LookupError, TypeError, AttributeError):
        raise Unreadable(f"Its {_GRADESCOPE} is not as Gradescope writes it.") from None


def _may_be_canvas(entries: list[Entry]) -> bool:
    """False for names such as cs101_2026_1003_wang, which start with a course and a year."""
    matches = [m for m in map(_from_platform, entries) if m and m.re is _CANVAS]
    people = {(match["name"] or "", match["id"]) for match in matches}
    names = {name for name, _ in people}
    is_a_prefix = len(names) == 1 and bool(re.search(r"[^\W\d_]\d", min(names)))
    is_a_prefix &= len(matches) > 1 or any(re.fullmatch(r"20\d\d", id) for _, id in people)
    is_one_crowd = len(people) == 1 and len({match["file"] for match in matches}) > 3
    is_id_shared = len({number for _, number in people}) < len(people)
    return not (is_id_shared or is_a_prefix or is_one_crowd)


def _wraps_class(lone: Entry, parent: Entry, notebook_names: Collection[str]) -> bool:
    """The other possibility is a class of one."""
    try:
        inside = [] if _from_platform(lone) else lone.children()
    except Unreadable:
        return False
    if any(_from_platform(entry) or entry.name == _GRADESCOPE for entry in inside):
        return True
    holders = [e for e in inside if any(bad or way[-1].may_be_notebook() for way, bad in walk(e))]
    usual = {PurePath(name).stem for name in notebook_names} | _WORKING_FOLDERS
    if 2 * sum(_plain_name(entry) in usual for entry in holders) >= len(holders):
        return False
    was_zipped = parent.name.lower() == f"{lone.name.lower()}.zip"
    return was_zipped or len(holders) > 1 or bool(holders[0].list)


def _from_platform(entry: Entry) -> re.Match[str] | None:
    layouts = [_MOODLE] if _is_folder(entry) else [_MOODLE, _BLACKBOARD, _CANVAS]
    return next(filter(None, (layout.fullmatch(entry.name) for layout in layouts)), None)


def _is_work(entry: Entry) -> bool:
    is_document = PurePath(entry.name).suffix.lower() in _WORK and entry.name != "index.html"
    is_known = entry.list or entry.name == _GRADESCOPE or _from_platform(entry)
    return bool(is_document or is_known) or entry.may_be_notebook()


def _is_folder(entry: Entry) -> bool:
    return bool(entry.list) and not entry.name.lower().endswith(".zip")


def _plain_name(entry: Entry) -> str:
    if _is_folder(entry):
        return entry.name.removeprefix("jupyter-") or entry.name  # The Littlest JupyterHub adds it
    stem = re.sub(r"(?i)(\.ipynb|\.tar)?(\.\w+)?$", "", entry.name, count=1)
    return _COPY.sub("", stem) or stem
