"""`rematch expect`: an agent or a model drafts the rules' expectations, and code tries and saves them.

    work = todo(repo)                          # todo.py
    drafts = drafts_from([{"rule": "r3fa9c", "expect": {"never": {"run": "npm install"}}}])
    trials = try_drafts(repo, drafts)          # trying.py
    saved = save_drafts(repo, drafts)          # saving.py

`pages.py` puts the results into words. Nothing here can import the audit, on purpose: whoever mends a draft
while seeing its finding tends to mend it until the finding is pleasant.
"""
