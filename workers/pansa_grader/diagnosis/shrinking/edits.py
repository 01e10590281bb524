"""Random edits of a valid input. Many are invalid, and the validator sorts those out."""

from collections.abc import Callable
from random import Random

from pansa_grader.diagnosis.shrinking.cuts import Cut, counts_what_follows, with_numbers
from pansa_grader.diagnosis.shrinking.spans import Axis, Span, guesses, possible_counts, spans_of
from pansa_grader.diagnosis.shrinking.text import Place, Text, integer

_MOST_GROWTH = 4  # times the length that a list had
_POWERS = (2, 2, 3, 3, 4, 5, 6, 9, 9, 18)


def edited(text: Text, random: Random, *, may_grow: bool) -> bytes:
    """An input like this one. Without `may_grow`, no list in it gets longer."""
    edits: list[Callable[[Text, Random], bytes]] = [_swap, _shorten]
    if text.numbers:
        edits += [_change_numbers] * 3 + [_redraw_numbers] * 3
    if len(text.numbers) < sum(map(len, text.lines)) or b" " not in text.data:
        edits += [_change_word] * 4
    if may_grow:
        edits += [_lengthen] * 2
    return random.choice(edits)(text, random)


def _values(text: Text) -> list[Place]:
    """The integers that are unlikely to be counts, as no list has their length."""
    lengths = {len(text.lines) - 1, *map(len, text.runs[1:]), *map(len, text.lines[1:])} - {0}
    values = [
        (row, column)
        for (row, column), value in text.numbers.items()
        if not (value in lengths if row == 0 else counts_what_follows(text, row))
    ]
    return values or list(text.numbers)


def _change_numbers(text: Text, random: Random) -> bytes:
    places = _values(text)
    changes = {}
    for place in random.choices(places, k=random.choice((1, 1, 2, 3))):
        value, power = text.numbers[place], 10 ** random.choice(_POWERS)
        other = random.choice(list(text.numbers.values()))
        near = (0, 1, 2, value - 1, value + 1, -value, 2 * value, value // 2, other, other + 1)
        far = (random.randint(0, 10), random.randint(0, 2 * abs(value)), random.randint(0, power))
        changes[place] = random.choice((*near, *far, *far, power))
    return text.with_numbers(changes)


def _redraw_numbers(text: Text, random: Random) -> bytes:
    """New values for a line, a column or all, in about the range that they had."""
    places = _values(text)
    row, column = random.choice(places)
    run = text.run_at(row)
    in_run = [place for place in places if place[0] in run]
    in_line = [place for place in in_run if place[0] == row]
    chosen = random.choice([places, in_run, in_line, [at for at in in_run if at[1] == column]])
    values = [text.numbers[place] for place in chosen]
    low, high = min(*values, 1), max(values)
    power = 10 ** random.choice(_POWERS)
    low, high = random.choice(
        [(low, high)] * 3 + [(low, low + 2), (low, power), (power - 1, power), (-high, high)]
    )
    low, high = sorted((low, high))
    return text.with_numbers({place: random.randint(low, high) for place in chosen})


def _swap(text: Text, random: Random) -> bytes:
    """Two lines that look alike, or two tokens of a line, change places or become equal."""
    lines = [line.copy() for line in text.lines]
    row = random.randrange(len(lines))
    run = text.run_at(row)
    if len(run) > 1 and random.random() < 0.5:
        other = random.choice(run)
        lines[row], lines[other] = lines[other], lines[random.choice((row, other))]
    else:
        random.shuffle(lines[row])
    return text.render(lines)


def _change_word(text: Text, random: Random) -> bytes:
    places = [
        (row, column)
        for row, line in enumerate(text.lines)
        for column, token in enumerate(line)
        if token and token.isascii() and (integer(token) is None or len(token) > 2)
    ]
    if not places:
        return text.data
    alphabet = b"".join(text.token(place) for place in places)
    changes = {}
    for place in random.choices(places, k=random.choice((1, 1, 2, len(places)))):
        word = bytearray(text.token(place))
        at, letter = random.randrange(len(word)), random.choice(alphabet)
        match random.randrange(7):
            case 0:
                word = bytearray(text.token(random.choice(places)))
            case 1:
                word = bytearray(random.choices(alphabet, k=len(word)))
            case 2:
                word.insert(at, letter)
            case 3:
                word = word[:at] + word[at + 1 :] or word
            case 4:
                word[at] = min(max(word[at] + random.randint(-3, 3), ord("!")), ord("~"))
            case _:
                word[at] = letter
        changes[place] = bytes(word)
    return text.with_tokens(changes)


def _shorten(text: Text, random: Random) -> bytes:
    if not (counts := list(possible_counts(text).items())[:4]):
        return text.data
    place, size = random.choice(counts)
    if not (options := guesses(spans_of(text, place))[:2]):
        return text.data
    kept = sorted(random.sample(range(size), random.randint(1, size)))
    repairs = Cut(text, [place], random.choice(options), kept).repairs()
    return random.choice([repairs[0], random.choice(repairs)])()


def _lengthen(text: Text, random: Random) -> bytes:
    """Copies of some items are added to a counted list, or of a line where there is no count."""
    counts = list(possible_counts(text).items())[:4]
    place, size = random.choice(counts) if counts else ((0, 0), 0)
    spans = [span for span in (spans_of(text, place) if size else ()) if span.rarity <= 1]
    if not spans:
        row = random.randrange(len(text.lines))
        return text.render([*text.lines[: row + 1], *text.lines[row:]])
    added = random.randint(1, random.choice((1, size, (_MOST_GROWTH - 1) * size)))
    items = [*range(size), *random.choices(range(1 if size > 1 else 0, size), k=added)]
    lines = list(with_numbers(dict(enumerate(text.lines)), {place: len(items)}).values())
    guess = random.choice(guesses(spans)[:2])
    for span in sorted(guess, key=lambda span: (span.axis is Axis.LINES, -span.rows.start)):
        lines[span.rows.start : span.rows.stop] = _with_items(lines, span, items)
    return text.render(lines)


def _with_items(lines: list[list[bytes]], span: Span, items: list[int]) -> list[list[bytes]]:
    units = span.layout.units(items)
    if span.axis is Axis.LINES:
        return [lines[span.rows.start + unit] for unit in units]
    return [span.narrowed(lines[row], units) for row in span.rows]
