"""Exercise 14: lists, records, strings and dicts."""


def find_last_index(items: list[int], target: int) -> int:
    for index in range(len(items) - 1, -1, -1):
        if items[index] == target:
            return index
    return -1


def count_above_mean(numbers: list[int]) -> int:
    if not numbers:
        return 0
    mean = sum(numbers) / len(numbers)
    return sum(1 for number in numbers if number > mean)


def select_in_range(numbers: list[int], low: int, high: int) -> list[int]:
    return [number for number in numbers if low <= number <= high]


def find_closest_value(numbers: list[int], target: int) -> int | None:
    return min(numbers, key=lambda number: (abs(number - target), number), default=None)


def sort_by_length(words: list[str]) -> list[str]:
    result: list[str] = []
    for word in words:
        index = len(result)
        while index > 0 and len(result[index - 1]) > len(word):
            index -= 1
        result.insert(index, word)
    return result


def find_cheapest_product(products: list[tuple[str, int, int]]) -> str | None:
    cheapest_name, lowest_price = None, None
    for name, price, quantity in products:
        if quantity > 0 and (lowest_price is None or price < lowest_price):
            cheapest_name, lowest_price = name, price
    return cheapest_name


def sum_columns(matrix: list[list[int]]) -> list[int]:
    if not matrix:
        return []
    totals = [0] * len(matrix[0])
    for row in matrix:
        for index, value in enumerate(row):
            totals[index] += value
    return totals


def is_strictly_increasing(numbers: list[int]) -> bool:
    return all(numbers[index - 1] < numbers[index] for index in range(1, len(numbers)))


def has_pair_with_sum(numbers: list[int], total: int) -> bool:
    return any(total - number in numbers[index + 1 :] for index, number in enumerate(numbers))


def partition_by_parity(numbers: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    evens = tuple(number for number in numbers if number % 2 == 0)
    odds = tuple(number for number in numbers if number % 2 == 1)
    return evens, odds


def find_cell(grid: list[list[int]], target: int) -> tuple[int, int] | None:
    for row_index, row in enumerate(grid):
        for column_index, value in enumerate(row):
            if value == target:
                return row_index, column_index
    return None


def rank_teams(teams: list[tuple[str, int]]) -> list[str]:
    remaining = list(teams)
    names = []
    while remaining:
        best = remaining[0]
        for team in remaining:
            if team[1] > best[1] or (team[1] == best[1] and team[0] < best[0]):
                best = team
        remaining.remove(best)
        names.append(best[0])
    return names


def build_initials(full_name: str) -> str:
    return "".join(word[0].upper() + "." for word in full_name.split())


def is_valid_username(username: str) -> bool:
    if not 3 <= len(username) <= 8 or not username[0].isalpha():
        return False
    return all(character.isalnum() or character == "_" for character in username)


def find_common_prefix(first: str, second: str) -> str:
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return first[:length]


def sum_by_category(expenses: list[tuple[str, int]]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for category, amount in expenses:
        totals[category] = totals.get(category, 0) + amount
    return totals


def compute_shortages(required: dict[str, int], stock: dict[str, int]) -> dict[str, int]:
    shortages = {}
    for item, quantity in required.items():
        available = stock.get(item, 0)
        if quantity > available:
            shortages[item] = quantity - available
    return shortages


def find_repeated_values(items: list[int]) -> set[int]:
    seen, repeated = set(), set()
    for item in items:
        if item in seen:
            repeated.add(item)
        seen.add(item)
    return repeated


def compute_parking_fee(minutes: int) -> int:
    if minutes <= 30:
        return 0
    started_hours = (minutes + 59) // 60
    return min(3 * started_hours, 20)


def count_divisors(number: int) -> int:
    return sum(1 for divisor in range(1, number + 1) if number % divisor == 0)
