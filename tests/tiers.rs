//! The folders of `src/` are tiers, and imports run one way.

use std::fs;

use walkdir::WalkDir;

#[test]
fn a_folder_names_only_itself_and_those_that_lib_rs_lists_before_it() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    let lib = fs::read_to_string(format!("{root}/lib.rs")).unwrap();
    let tiers = lib
        .lines()
        .filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    let tiers = Vec::from_iter(tiers.filter(|&tier| tier != "fuzzing"));
    assert_eq!(tiers.len() + 2, fs::read_dir(root).unwrap().count());
    for (place, tier) in tiers.iter().enumerate() {
        for file in WalkDir::new(format!("{root}/{tier}")) {
            let path = file.unwrap().into_path();
            let text = fs::read_to_string(&path).unwrap_or_default();
            for rest in text.split("crate::").skip(1) {
                let named = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(
                    tiers[..=place].contains(&named),
                    "{path:?} names crate::{named}"
                );
            }
        }
    }
}
