"""The budget-packing suite: how often the answer is inside the budget."""
