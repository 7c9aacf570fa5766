"""Prints a repository's history through the generated package."""

import sys

import libgit

with libgit.Repository.open(sys.argv[1]) as repository:
    walk = repository.revwalk()
    walk.push_head()
    for each in walk.ids():
        commit = repository.commit_lookup(each)
        print(libgit.format_oid(each), commit.author().name, commit.summary())
