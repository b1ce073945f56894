"""Many plates on one page, for looking them all over."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageOps

from ml_core.arrays import Pixels

PAPER = (243, 239, 226)
CAPTION_HEIGHT = 16


def contact_sheet(pictures: Sequence[tuple[Pixels, str]], columns: int, cell: int) -> Image.Image:
    """Pictures with opacity, each above its caption."""
    rows = -(-len(pictures) // columns)
    sheet = Image.new("RGB", (columns * cell, rows * (cell + CAPTION_HEIGHT)), PAPER)
    pen = ImageDraw.Draw(sheet)
    for index, (pixels, caption) in enumerate(pictures):
        left, top = index % columns * cell, index // columns * (cell + CAPTION_HEIGHT)
        picture = ImageOps.contain(Image.fromarray(pixels), (cell - 8, cell - 8))
        corner = left + (cell - picture.width) // 2, top + cell - picture.height
        sheet.paste(picture, corner, picture)
        pen.text((left + cell / 2, top + cell), caption, "black", anchor="ma", font_size=12)
    return sheet
