"""What the models are asked to continue."""

SHORT = "def fibonacci(n):\n    if n <"

MEDIUM = """\
export function clamp(value: number, low: number, high: number): number {
  if (value < low) {
    return low;
  }
  if (value >"""

LONG = """\
#include <stddef.h>

/* Returns the index of key in the sorted array, or -1. */
int search(const int *items, size_t count, int key) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (items[middle] =="""

LONGEST = '''\
class Inventory:
    """Counts the items in a warehouse."""

    def __init__(self):
        self.counts = {}

    def add(self, name, amount=1):
        if amount <= 0:
            raise ValueError(f"amount must be positive, got {amount}")
        self.counts[name] = self.counts.get(name, 0) + amount

    def total(self):
        return sum(self.counts.values())

    def names(self):
        return sorted(self.counts)

    def remove(self, name, amount=1):
        if name not in self.counts:
            raise'''
