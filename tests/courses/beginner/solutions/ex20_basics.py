"""Exercise 20: lists, strings, dicts and integers."""


def find_peak_indices(values: list[int]) -> list[int]:
    peak_indices = []
    for index in range(1, len(values) - 1):
        if values[index] > values[index - 1] and values[index] > values[index + 1]:
            peak_indices.append(index)
    return peak_indices


def split_into_chunks(items: list[int], size: int) -> list[list[int]]:
    chunks = []
    for start in range(0, len(items), size):
        chunks.append(items[start : start + size])
    return chunks


def compute_trimmed_mean(scores: list[int]) -> float:
    if len(scores) < 3:
        return 0.0
    trimmed_total = sum(scores) - min(scores) - max(scores)
    return trimmed_total / (len(scores) - 2)


def has_balanced_parentheses(text: str) -> bool:
    depth = 0
    for character in text:
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
            if depth < 0:
                return False
    return depth == 0


def convert_to_snake_case(name: str) -> str:
    result = ""
    for index, character in enumerate(name):
        if character.isupper() and index > 0:
            result += "_"
        result += character.lower()
    return result


def find_top_scorers(scores: dict[str, int]) -> list[str]:
    if not scores:
        return []
    maximum_score = max(scores.values())
    names = []
    for name, score in scores.items():
        if score == maximum_score:
            names.append(name)
    return sorted(names)


def subtract_order(stock: dict[str, int], order: dict[str, int]) -> dict[str, int]:
    remaining_stock = {}
    for item, quantity in stock.items():
        remaining_quantity = quantity - order.get(item, 0)
        if remaining_quantity > 0:
            remaining_stock[item] = remaining_quantity
    return remaining_stock


def count_leap_years(start: int, end: int) -> int:
    leap_year_count = 0
    for year in range(start, end + 1):
        if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):
            leap_year_count += 1
    return leap_year_count
