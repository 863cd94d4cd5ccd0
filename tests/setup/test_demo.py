def test_the_demo_keeps_retires_and_shelves_and_touches_nothing_else(plain_shop, tmp_path, home):
    (home / ".gitconfig").write_text("[commit]\ngpgSign = true\n")

    shown = plain_shop.run("demo", tmp_path / "demo").stdout

    demo = plain_shop.beside(tmp_path / "demo")
    statuses = {row["id"]: row["status"] for row in demo.json("ls")}
    assert statuses == {
        "use-pnpm": "kept",
        "mock-the-database": "retired",
        "label-deployments": "dormant",
        "lint-first": "retired",
        "no-gh-pr-diff-stat": "kept",
    }
    assert "3 of the 3 sessions that tried it got `unknown flag: --stat`" in shown
    assert "recurrence in 2 of 7 sessions with the entry and 7 of 8 without" in shown
    assert "without running `pnpm lint`" in demo.run("why", "lint-first").stdout
    assert all(subject in shown for subject in demo.subjects())
    assert "$ rematch diff main checkout-flow" in shown
    assert [path.name for path in home.iterdir()] == [".gitconfig"]
    demo.run("check", "--base", demo.git("rev-list", "--max-parents=0", "HEAD"))


def test_the_demo_refuses_a_folder_that_is_in_use(plain_shop):
    assert "not empty" in plain_shop.run("demo", ".", code=1).stderr
