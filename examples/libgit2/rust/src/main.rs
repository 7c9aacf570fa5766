//! Makes a repository with a merge in the given folder, and prints its log, its last patch and its status.

use std::fs;

use libgit::{
    AddOption, Commit, DiffFormat, ErrorKind, InitFlag, InitOptions, Repository, Signature, Sort,
    Status, format_oid, message_prettify,
};

const START: i64 = 1_700_000_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: history FOLDER")?;
    let options = InitOptions {
        flags: InitFlag::MKPATH,
        initial_head: Some("main".into()),
        ..Default::default()
    };
    let repo = Repository::init_with(path, &options)?;
    let folder = repo.workdir().ok_or("the repository is bare")?;

    fs::write(folder.join("menu.txt"), "soup\nbread\n")?;
    let first = commit(&repo, "HEAD", "Start the menu", 0, &[])?;
    fs::write(folder.join("drinks.txt"), "tea\n")?;
    let side = commit(&repo, "refs/heads/drinks", "Add drinks", 1, &[&first])?;
    let merge = commit(&repo, "HEAD", "Merge the drinks", 2, &[&first, &side])?;
    fs::write(folder.join("menu.txt"), "soup\ncrêpes\n")?;
    let last = commit(&repo, "HEAD", "Serve crêpes", 3, &[&merge])?;

    print_log(&repo)?;
    let diff = repo.diff_tree_to_tree(Some(&merge.tree()?), Some(&last.tree()?), None)?;
    print!("{}", diff.to_text(DiffFormat::Patch)?);

    fs::write(folder.join("drinks.txt"), "coffee\n")?;
    fs::write(folder.join("notes.txt"), "buy flour\n")?;
    repo.status_foreach(|path, status| {
        let untracked = status.contains(Status::WT_NEW);
        println!("{} {path}", if untracked { "??" } else { " M" });
        false
    })?;

    match repo.revparse_single("dessert") {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            eprintln!("refused: {}", error.message());
        }
        other => drop(other?),
    }
    Ok(())
}

/// Commits all that is in the working tree.
fn commit<'r>(
    repo: &'r Repository,
    reference: &str,
    message: &str,
    hour: i64,
    parents: &[&Commit],
) -> libgit::Result<Commit<'r>> {
    let index = repo.index()?;
    index.add_all(&["*"], AddOption::DEFAULT)?;
    index.write()?;
    let tree = repo.tree_lookup(index.write_tree()?)?;
    let author = Signature::at("Café", "cafe@example.org", START + 3600 * hour, 60)?;
    let text = message_prettify(message, true)?;
    let id = repo.commit_create(Some(reference), &author, &author, &text, &tree, parents)?;
    repo.commit_lookup(id)
}

fn print_log(repo: &Repository) -> libgit::Result<()> {
    let walk = repo.revwalk()?;
    walk.sorting(Sort::TOPOLOGICAL | Sort::TIME)?;
    walk.push_head()?;
    for id in walk.ids() {
        let commit = repo.commit_lookup(id?)?;
        let parents: Vec<_> = (0..)
            .map_while(|n| commit.parent_id(n))
            .map(format_oid)
            .collect();
        let author = commit.author();
        println!(
            "{}|{}|{} <{}> {}|{}",
            format_oid(commit.id()),
            parents.join(" "),
            author.name(),
            author.email(),
            author.when().time,
            commit.summary().unwrap_or_default(),
        );
    }
    Ok(())
}
