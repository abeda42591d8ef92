"""A saved picture as a file of its own, and the HTML that shows it."""

import base64
import hashlib
import io
import re
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from softmax_course.figures.still import banner


def is_ours(output: NotebookNode) -> bool:
    """Whether it is a picture from `helpers`, which has its alt text in a copy made of HTML."""
    data = output.get("data", {})
    return "image/png" in data and data.get("text/html", "").startswith("<img alt=")


def is_widget(output: NotebookNode) -> bool:
    """A chart is its cell's value, and a widget displays its picture."""
    return is_ours(output) and output.output_type == "display_data"


def html(output: NotebookNode, assets: Path, caption: str) -> str:
    """Write the picture into `assets`. It links to itself, for a closer look on a phone.
    Only a widget gets the caption."""
    png = base64.b64decode(output.data["image/png"])
    image: Image.Image = Image.open(io.BytesIO(png))
    if is_widget(output):  # its top strip speaks of a menu that only JupyterLab has
        image = image.crop((0, len(banner("")), *image.size))
        image.save(file := io.BytesIO(), "png")
        png = file.getvalue()
    address = f"figures/{hashlib.sha256(png).hexdigest()[:16]}.png"
    (assets / address).parent.mkdir(parents=True, exist_ok=True)
    (assets / address).write_bytes(png)

    alt = re.findall(r'^<img alt="([^"]*)"', output.data["text/html"])[0]
    width = output.metadata["image/png"]["width"]
    height = round(width * image.height / image.width)
    return (
        f'<figure class="{"widget" if is_widget(output) else "chart"}"><a href="{address}">'
        f'<img src="{address}" alt="{alt}" width="{width}" height="{height}"></a>'
        f"{f'<figcaption>{caption}</figcaption>' if is_widget(output) else ''}</figure>"
    )
