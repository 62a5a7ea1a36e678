"""Whole kernels that tempt the optimiser, run on the executor and judged by what they compute.

A call that is right alone can still be deleted, moved, narrowed or merged among its neighbours. Each scenario here
offers the optimiser one such chance, for one way of making an access. A program's right result comes from its own
statements, which meaning.py interprets, and never from the headers or the specs.

    model.py        the statements that a program is made of
    routes.py       the ways of making an access, as C++
    accesses.py     scenarios for loads and stores
    barriers.py     scenarios for barriers and for copies into LDS
    choice.py       which programs verify runs, all of them, and seeded mixtures
    source.py       a program as C++
    meaning.py      a program's right result
    judge.py        runs the compiled program, and compares
"""
