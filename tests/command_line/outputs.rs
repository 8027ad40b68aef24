//! No output flag replaces a file that it did not make.

use std::fs;

use crate::{common::*, run_in};

const PLAY: &str = "arena --engine SELF depth=1 --games 2 --target 64";

#[test]
fn another_kind_of_file_is_kept_and_a_flags_own_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_eq!(
        run_in(folder, &format!("{PLAY} --out games")).status,
        Some(0)
    );
    let theirs = [
        fs::read(folder.join("games")).unwrap(),
        include_bytes!("../stored/version-1.net").into(),
        b"<!doctype html>\n<p>My own page".into(),
        format!("{BOARD}\n").into(),
    ];
    for (line, replaces_own) in [
        (format!("{PLAY} --save-at 40 --save-positions"), true),
        ("report games --html".into(), true),
        ("review games --depth 1 --html".into(), true),
        ("review games --depth 1 --save-mistakes".into(), true),
        (
            "tune blend --depth 1 --generations 1 --games 1 --out".into(),
            false,
        ),
        ("train --moves 0.001 --games 1 --out".into(), false),
    ] {
        let (line, path) = (format!("{line} out"), folder.join("out"));
        for bytes in &theirs {
            fs::write(&path, bytes).unwrap();
            let output = run_in(folder, &line);
            assert!(
                output.status == Some(1) && output.stderr.contains("out exists"),
                "{line}: {output:?}"
            );
            assert!(fs::read(&path).unwrap() == *bytes, "{line}");
        }
        fs::remove_file(&path).unwrap();
        for _ in 0..if replaces_own { 2 } else { 0 } {
            let output = run_in(folder, &line);
            assert!(
                output.status == Some(0) && path.exists(),
                "{line}: {output:?}"
            );
        }
    }
}

#[test]
fn a_checkpoint_does_not_let_train_replace_its_output() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = include_bytes!("../stored/resumed-1.net.checkpoint");
    fs::write(folder.path().join("a.checkpoint"), checkpoint).unwrap();
    fs::write(folder.path().join("a"), "mine").unwrap();
    let output = run_in(
        folder.path(),
        "train --out a --moves 1.5 --set late_starts=0",
    );
    assert!(output.stderr.contains("a exists"), "{output:?}");
    assert_eq!(fs::read(folder.path().join("a")).unwrap(), b"mine");
}
