import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import libgit.*;

/** Reads and changes a repository that git made. Each section is named after the command that must agree. */
public final class GitSurvey {
    private GitSurvey() {}

    public static void main(String[] args) {
        try (Manager manager = Manager.newBaseManager()) {
            Repository repository = manager.repositoryOpen(Path.of(args[1]));
            switch (args[0]) {
                case "read" -> read(repository);
                case "write" -> write(repository);
                default -> misuse(repository);
            }
        }
    }

    private static String hex(Oid id) {
        return Libgit.formatOid(id);
    }

    private static void say(Object line) {
        System.out.println(line);
    }

    private static Commit commit(Repository repository, String name) {
        return repository.commitLookup(repository.revparseSingle(name).peel(ObjectType.COMMIT).id());
    }

    private static void read(Repository repository) {
        Commit head = commit(repository, "HEAD");
        say("$ ls-files --stage");
        for (IndexEntry entry : repository.index().iterator().entries()) {
            say(Long.toOctalString(entry.mode()) + " " + hex(entry.id()) + " 0\t" + entry.path());
        }
        say("$ ls-tree -r -t --format=%(objectname):%(path) HEAD");
        head.tree().walk(WalkOrder.PRE, (root, entry) -> {
            say(hex(entry.id()) + ":" + root + entry.name());
            return false;
        });
        say("$ cat-file blob HEAD:docs/crème.txt");
        Blob blob = repository.blobLookup(head.tree().entryBypath("docs/crème.txt").orElseThrow().id());
        System.out.print(new String(blob.content(), StandardCharsets.UTF_8));
        say("$ for-each-ref --format=%(refname)");
        repository.referenceList().stream().sorted().forEach(GitSurvey::say);
        say("$ for-each-ref --format=%(objectname) refs/tags");
        for (Reference each : repository.referenceIteratorGlob("refs/tags/*").references()) {
            say(hex(each.target().orElseThrow()));
        }
        say("$ branch --show-current");
        for (var each : repository.branchIterator(BranchType.LOCAL).branches()) {
            if (each.reference().branchIsHead()) {
                say(each.reference().branchName());
            }
        }
        say("$ tag --format=%(tag):%(taggername):%(subject)");
        for (String name : repository.tagList()) {
            Tag tag = repository.tagLookup(repository.revparseSingle(name).id());
            say(tag.name() + ":" + tag.tagger().orElseThrow().name() + ":" + tag.message().orElseThrow().strip());
        }
        say("$ config user.name");
        say(repository.config().getString("user.name").orElseThrow());
        say("$ config --default none no.such");
        say(repository.config().getString("no.such").orElse("none"));
        say("$ merge-base main old");
        Oid old = commit(repository, "old").id();
        say(hex(repository.mergeBase(head.id(), Libgit.parseOid(hex(old)))));
        say("$ rev-list --left-right --count main...old");
        GraphAheadBehindResult counts = repository.graphAheadBehind(head.id(), old);
        say(counts.ahead() + "\t" + counts.behind());

        say("$ diff -U1 old main -- list.txt");
        DiffOptions options = DiffOptions.defaults().withContextLines(1).withPathspec(List.of("list.txt"));
        Diff diff = repository.diffTreeToTree(head.parent(0).tree(), head.tree(), options);
        diff.print(DiffFormat.PATCH, (delta, hunk, line) -> {
            boolean marked = " +-".indexOf((int) line.origin().value()) >= 0;
            String mark = marked ? Character.toString((int) line.origin().value()) : "";
            System.out.print(mark + new String(line.content(), StandardCharsets.UTF_8));
            return false;
        });
        say("$ diff --numstat old main -- list.txt");
        say(diff.getStats().insertions() + "\t" + diff.getStats().deletions() + "\tlist.txt");
        say("$ diff --name-only --diff-filter=R old main");
        Diff whole = repository.diffTreeToTree(head.parent(0).tree(), head.tree());
        whole.findSimilar(FindOptions.defaults().withFlags(FindOption.FIND_RENAMES));
        whole.foreach(
                (delta, progress) -> {
                    if (delta.status().equals(Change.RENAMED)) {
                        say(delta.newFile().path());
                    }
                    return false;
                },
                (delta, hunk) -> false,
                (delta, hunk, line) -> false);
        say("$ ls-files --others");
        StatusList list = repository.statusList(StatusOptions.defaults().withFlags(StatusOption.INCLUDE_UNTRACKED));
        for (long i = 0; i < list.entrycount(); i++) {
            say(list.byindex(i).orElseThrow().indexToWorkdir().newFile().path());
        }
    }

    private static void write(Repository repository) {
        Commit head = commit(repository, "HEAD");
        TreeBuilder builder = repository.treeBuilder(head.tree());
        builder.insert("added.bin", repository.blobCreateFromBuffer(new byte[] {'a', 0, 'b'}), FileMode.BLOB);
        builder.remove("list.txt");
        Signature me = repository.defaultSignature();
        Oid id = repository.commitCreate(null, me, me, "Built", repository.treeLookup(builder.write()), List.of(head));
        repository.branchCreate("draft", repository.commitLookup(id)).branchMove("built");
        AnyObject built = repository.objectLookup(id, ObjectType.COMMIT);
        repository.tagCreate("v2", built, me, "Second\n");
        repository.checkoutTree(built, CheckoutOptions.defaults().withStrategy(CheckoutStrategy.FORCE));
        repository.setHead("refs/heads/built");
        repository.branchLookup("old", BranchType.LOCAL).branchDelete();
        repository.config().setInt32("survey.count", -7);
    }

    private static void misuse(Repository repository) {
        Commit head = commit(repository, "HEAD");
        attempt("a short id", () -> Libgit.parseOid("abc"));
        attempt("an id of three bytes", () -> hex(new Oid(new byte[3])));
        attempt("a branch that exists", () -> repository.branchCreate("old", head));

        TreeEntry[] kept = new TreeEntry[1];
        head.tree().walk(WalkOrder.PRE, (root, entry) -> (kept[0] = entry) == null);
        attempt("an entry after its walk", () -> kept[0].name());

        TreeBuilder builder = repository.treeBuilder(head.tree());
        TreeEntry entry = builder.get("list.txt").orElseThrow();
        builder.clear();
        attempt("an entry of a cleared builder", () -> entry.name());

        Diff diff = repository.diffTreeToTree(head.parent(0).tree(), head.tree());
        attempt("finding renames while printing", () -> diff.print(DiffFormat.PATCH, (delta, hunk, line) -> {
            diff.findSimilar();
            return false;
        }));

        // A file differs only in its line ends, which libgit2 notices as it counts.
        repository.config().setBool("core.autocrlf", true);
        Diff endings = repository.diffIndexToWorkdir(repository.index());
        attempt("statistics of an unmodified file", () -> {
            for (int i = 0; i < 3; i++) {
                endings.getStats();
            }
        });

        Signature author = head.author();
        repository.close();
        attempt("an author after its repository", () -> author.name());
    }

    private static void attempt(String what, Runnable action) {
        try {
            action.run();
            say(what + ": allowed");
        } catch (RuntimeException e) {
            say(what + ": " + e.getClass().getSimpleName());
        }
    }
}
