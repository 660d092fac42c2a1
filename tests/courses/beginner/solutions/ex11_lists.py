"""Exercise 11: lists and tuples."""


def find_second_largest(numbers: list[int]) -> int | None:
    distinct_values = sorted(set(numbers))
    if len(distinct_values) < 2:
        return None
    return distinct_values[-2]


def compute_running_totals(numbers: list[int]) -> list[int]:
    totals = []
    total = 0
    for number in numbers:
        total += number
        totals.append(total)
    return totals


def merge_sorted_lists(left: list[int], right: list[int]) -> list[int]:
    merged = []
    left_index = right_index = 0
    while left_index < len(left) and right_index < len(right):
        if left[left_index] <= right[right_index]:
            merged.append(left[left_index])
            left_index += 1
        else:
            merged.append(right[right_index])
            right_index += 1
    return merged + left[left_index:] + right[right_index:]


def rotate_tuple(items: tuple[int, ...], steps: int) -> tuple[int, ...]:
    if not items:
        return ()
    split_index = len(items) - steps % len(items)
    return items[split_index:] + items[:split_index]


def remove_duplicates(items: list[int]) -> list[int]:
    unique_items = []
    for item in items:
        if item not in unique_items:
            unique_items.append(item)
    return unique_items


def find_insertion_index(values: list[int] | tuple[int, ...], target: int) -> int:
    for index, value in enumerate(values):
        if target <= value:
            return index
    return len(values)


def has_booking_conflict(bookings: tuple[tuple[str, int, int], ...]) -> bool:
    for index, (room, start, end) in enumerate(bookings):
        for other_room, other_start, other_end in bookings[index + 1 :]:
            if room == other_room and start < other_end and other_start < end:
                return True
    return False


def select_top_scorers(records: list[tuple[str, int]], count: int) -> list[str]:
    remaining = list(records)
    names = []
    while remaining and len(names) < count:
        best_name, best_score = remaining[0]
        for name, score in remaining:
            if score > best_score or (score == best_score and name < best_name):
                best_name, best_score = name, score
        remaining.remove((best_name, best_score))
        names.append(best_name)
    return names


def measure_longest_run(items: list[int]) -> int:
    longest_length = run_length = 0
    for index, item in enumerate(items):
        if index > 0 and item == items[index - 1]:
            run_length += 1
        else:
            run_length = 1
        longest_length = max(longest_length, run_length)
    return longest_length
