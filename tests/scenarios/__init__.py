"""One set of scenarios for every language.

- `table`: each scenario's steps, and the values that they must give
- `languages/<name>.py`: builds and runs that language's programs, which live in `programs/<name>/`
- `test_scenarios`: compares what each program printed with the table
"""
