"""What both halves of ufim share: data, questions, answers and their mathematics."""
