import rematch_git
from rematch_git import _api

PUBLIC = """Entry Expectation Guard RematchError Repository Status Trigger admit audit backtest check
commit_decisions count decide diff explain_entry explain_session import_history listing load preview report
sync trace"""


def test_a_name_becomes_public_only_on_purpose():
    assert rematch_git.__all__ == PUBLIC.split()
    assert sorted(name for name in vars(_api) if not name.startswith("_")) == rematch_git.__all__
    assert len(rematch_git.__all__) <= 25


def test_the_loop_runs_on_public_names_alone(shop):
    repo = rematch_git.Repository.open(shop.path)
    ban = rematch_git.Expectation.of({"never": {"run": "npm install"}})
    rematch_git.admit(repo, rematch_git.Entry("use-pnpm", "Use pnpm.", expect=ban))
    files = [shop.save(shop.start().call("bash", command="npm install").reply()) for _ in range(2)]
    rematch_git.count(repo, list(map(str, files)))
    rematch_git.decide(repo)
    rematch_git.commit_decisions(repo, typed=True)
    [row] = rematch_git.listing(repo.at("HEAD"))
    assert (row.status, row.recurrence) == (rematch_git.Status.RETIRED, 2)


def test_admit_compares_with_the_past_sessions_that_it_is_given(shop):
    shop.run("import", "--history", shop.save(shop.start().call("bash", command="npm i; yarn").reply()))

    def compared_with(program, **options):
        ban = rematch_git.Expectation.of({"never": {"run": program}})
        entry = rematch_git.Entry(f"no-{program}", f"Avoid {program}.", expect=ban)
        return rematch_git.admit(shop.repo, entry, **options).decision.without

    assert compared_with("npm", past=list(shop.repo.journal.digests()))
    assert not compared_with("yarn", past=[])
