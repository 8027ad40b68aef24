"""Prints 4x4 boards with the given large tiles, and small ones strewn among them.

    formations.py ed.a/cb.9=20 edcb/..9a wings=2

A digit is an exponent in hexadecimal: 9 is 512, and e 16384. A number after `=` asks for so many
boards. `wings` stands for each order of a wing of six in which its tiles can merge into 32768.
"""

import random
import sys

WINGS = """
    eb.a/cd.9 eb.a/dc.9 ec.a/db.9 ed.a/cb.9 eb.d/ca.9 eb.c/da.9 cb.e/da.9 db.e/ca.9
    ec.d/ba.9 ed.c/ba.9 cd.e/ba.9 dc.e/ba.9 ba.e/c9.d ba.e/d9.c ea.b/c9.d ea.b/d9.c
    ec.b/d9.a ed.b/c9.a bc.e/a9.d bd.e/a9.c ec.9/db.a ed.9/cb.a e9.c/ba.d e9.d/ba.c
    c9.e/ba.d d9.e/ba.c e9.d/ca.b e9.c/da.b c9.e/da.b d9.e/ca.b
"""


def board(formation: str, dice: random.Random) -> str:
    """The top two rows are nearly full, or the first slide would move the large tiles."""

    def tile(digit: str, is_top: bool) -> int:
        if digit == "." and dice.random() < (0.9 if is_top else 0.25):
            digit = dice.choice("11122345" if is_top else "111223")
        return 0 if digit == "." else 1 << int(digit, 16)

    texts = [text.ljust(4, ".") for text in (formation + "///").split("/")[:4]]
    rows = [[tile(digit, row < 2) for digit in texts[row]] for row in range(4)]
    return "/".join(" ".join(map(str, row)) for row in rows)


def main(words: list[str]) -> None:
    dice = random.Random(1)
    for word in words:
        name, _, count = word.partition("=")
        formations = WINGS.split() if name == "wings" else [name]
        for formation in formations * int(count or 1):
            print(board(formation, dice))


if __name__ == "__main__":
    main(sys.argv[1:])
