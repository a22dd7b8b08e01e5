"""Drawn scenes of known colour, shape and action, with model-written captions."""

import random
from itertools import product

from PIL import Image, ImageDraw

COLOURS = {"red": ("rouge", "rotes"), "green": ("vert", "grünes"), "blue": ("bleu", "blaues")}
SHAPES = {"circle": ("cercle", "Rund"), "square": ("carré", "Quadrat")}
ACTIONS = {"falls": ("tombe", "fällt"), "slides": ("glisse", "gleitet")}
KINDS = list(product(COLOURS, SHAPES, ACTIONS))
SIDE = 32


def captions(colour, shape, action):
    c, s, a = COLOURS[colour], SHAPES[shape], ACTIONS[action]
    return {
        "en": f"The little {colour} {shape} {action}.",
        "fr": f"Le petit {s[0]} {c[0]} {a[0]}.",
        "de": f"Ein kleines {c[1]} {s[1]} {a[1]}.",
    }


def draw(colour, shape, action, chance):
    """Speed lines trail the shape: above it if it falls, behind it if it slides."""
    image = Image.new("RGB", (SIDE, SIDE), tuple(chance.randint(235, 255) for _ in range(3)))
    pen = ImageDraw.Draw(image)
    x, y, size = chance.randint(9, 15), chance.randint(9, 15), chance.randint(12, 15)
    (pen.ellipse if shape == "circle" else pen.rectangle)((x, y, x + size, y + size), colour)
    for n in (2, 6, 10):
        line = (x + n, y - 8, x + n, y - 2) if action == "falls" else (x - 8, y + n, x - 2, y + n)
        pen.line(line, "black")
    return image


def save(folder, prefix, each):
    """Returns every picture's captions, by its file's name."""
    folder.mkdir(parents=True, exist_ok=True)
    chance, said = random.Random(prefix), {}
    for number, kind in enumerate(KINDS * each):
        name = f"{prefix}-{number:03}.png"
        draw(*kind, chance).save(folder / name)
        said[name] = captions(*kind)
    return said
