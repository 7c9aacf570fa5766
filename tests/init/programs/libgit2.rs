use git2::{OidShorten, Patch, Repository, Signature};

fn main() -> git2::Result<()> {
    let folder = std::path::PathBuf::from(std::env::args().nth(1).unwrap());
    let repository = Repository::init(&folder, false)?;
    std::fs::write(folder.join("a.txt"), "one\n").unwrap();
    let index = repository.index()?;
    index.add_bypath("a.txt")?;
    let tree = repository.tree_lookup(index.write_tree()?)?;
    let me = Signature::new("A", "a@example.org", 0, 0)?;
    let id = repository.commit_create(Some("HEAD"), &me, &me, None, "first", &tree, &[])?;
    assert_eq!(
        repository
            .commit_lookup(id.clone())?
            .dup()?
            .message()
            .as_deref(),
        Some("first")
    );

    let walk = repository.revwalk_new()?;
    walk.push_head()?;
    assert_eq!(walk.next().collect::<git2::Result<Vec<_>>>()?, [id.clone()]);
    let mut names = Vec::new();
    repository.reference_foreach_name(|name| {
        names.push(name.to_owned());
        0
    })?;
    assert_eq!(names, repository.reference_list()?);

    let blob = repository.blob_lookup(repository.git_blob_create_from_buffer(b"two\n")?)?;
    assert_eq!(blob.rawcontent().unwrap(), b"two\n");
    let patch = Patch::from_blobs(None, None, Some(&blob), Some(&String::from("b.txt")), None)?;
    assert!(
        String::from_utf8(patch.to_buf()?)
            .unwrap()
            .ends_with("+++ b/b.txt\n@@ -0,0 +1 @@\n+two\n")
    );

    repository.note_create(None, &me, &me, id.clone(), "noted", false)?;
    let note = repository.note_read(None, id)?;
    repository.note_create(
        None,
        &note.author().unwrap(),
        &me,
        tree.id().unwrap(),
        "again",
        false,
    )?;

    // libgit2 keeps these strings, and its header does not say so.
    let shortener = OidShorten::new(1)?;
    assert_eq!(shortener.add(&"a".repeat(40))?, 1);
    assert_eq!(shortener.add(&("a".repeat(9) + &"b".repeat(31)))?, 10);
    assert!(
        repository
            .reference_lookup("refs/heads/none")
            .unwrap_err()
            .message()
            .contains("not found")
    );
    Ok(())
}
