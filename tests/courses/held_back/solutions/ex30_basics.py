"""Exercise 30: lists, strings, dicts and integers."""


def find_largest_drop(prices: list[int]) -> int:
    largest_drop = 0
    for index in range(len(prices) - 1):
        drop = prices[index] - prices[index + 1]
        if drop > largest_drop:
            largest_drop = drop
    return largest_drop


def interleave_lists(first: list[int], second: list[int]) -> list[int]:
    result = []
    for index in range(max(len(first), len(second))):
        if index < len(first):
            result.append(first[index])
        if index < len(second):
            result.append(second[index])
    return result


def compute_median(numbers: list[int]) -> float | None:
    if not numbers:
        return None
    ordered = sorted(numbers)
    middle_index = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle_index]
    return (ordered[middle_index - 1] + ordered[middle_index]) / 2


def sum_columns(rows: list[list[int]]) -> list[int]:
    if not rows:
        return []
    totals = [0] * len(rows[0])
    for row in rows:
        for index, value in enumerate(row):
            totals[index] += value
    return totals


def find_closest_value(numbers: tuple[int, ...], target: int) -> int:
    closest = numbers[0]
    for number in numbers:
        distance = abs(number - target)
        best_distance = abs(closest - target)
        if distance < best_distance or (distance == best_distance and number < closest):
            closest = number
    return closest


def find_common_prefix(first: str, second: str) -> str:
    prefix = ""
    for index in range(min(len(first), len(second))):
        if first[index] != second[index]:
            break
        prefix += first[index]
    return prefix


def is_strong_password(password: str) -> bool:
    has_upper = has_lower = has_digit = False
    for character in password:
        if character.isupper():
            has_upper = True
        elif character.islower():
            has_lower = True
        elif character.isdigit():
            has_digit = True
    return len(password) >= 8 and has_upper and has_lower and has_digit


def group_by_length(words: list[str]) -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for word in words:
        length = len(word)
        if length not in groups:
            groups[length] = []
        if word not in groups[length]:
            groups[length].append(word)
    return groups


def select_passing_averages(grades: dict[str, list[int]], cutoff: int) -> dict[str, float]:
    averages = {}
    for name, scores in grades.items():
        if scores:
            average = sum(scores) / len(scores)
            if average >= cutoff:
                averages[name] = average
    return averages


def count_collatz_steps(number: int) -> int:
    step_count = 0
    while number != 1:
        number = number // 2 if number % 2 == 0 else 3 * number + 1
        step_count += 1
    return step_count
