"""Getting rematch's files into Git without disturbing the user's work.

Only this package commits or stages in a user's repository. A file that rematch wrote is in one of these
states, which the journal keeps:

    write_rows, write_decision, write_file
                  |
                  v                offer
             +---------+ --------------------------> +---------+
      +----- | waiting |                             | offered |  staged in the user's open `git commit`
      |      +---------+ <-------------------------- +---------+
      |         |   ^        that command has ended
      |    seal |   | lay_out
      |         v   |
      |      +--------+   a reset, a revert or a deleted branch    +------+
      |      | sealed | -----------------------------------------> | lost |  Git is asked; not stored
      |      +--------+                                            +------+
      |                                                 a lost file is chosen like one that waits
      v
  forgotten: `discard`, or the user has edited it

A waiting file is in the working tree, and hidden from `git status` unless a typed command wrote it. It is
sealed after rematch's own commit, or when `reconcile` sees that Git holds it; what a typed command wrote is
then forgotten instead. Untracked copies of sealed and discarded files are removed in due course.

    the states          waiting, hiding, strays, held_files
    what may go         next_commit, branch_names, lfs, rename_detection
    rematch's commit    commits, signing, git_activity
    the user's commit   riding, open_commit
    the index           staging
"""
