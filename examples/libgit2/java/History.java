import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import libgit.AddOption;
import libgit.Commit;
import libgit.DiffFormat;
import libgit.Index;
import libgit.InitFlag;
import libgit.InitOptions;
import libgit.Libgit;
import libgit.Manager;
import libgit.NotFoundException;
import libgit.Oid;
import libgit.Repository;
import libgit.Revwalk;
import libgit.Signature;
import libgit.Sort;
import libgit.Status;
import libgit.Tree;

/** Makes a repository with a merge in the given folder, and prints its log, its last patch and its status. */
public final class History {
    private static final long START = 1_700_000_000;

    private History() {}

    public static void main(String[] args) throws IOException {
        InitOptions options = InitOptions.defaults().withFlags(InitFlag.MKPATH).withInitialHead("main");
        try (Manager manager = Manager.newBaseManager()) {
            Repository repository = manager.repositoryInitWith(Path.of(args[0]), options);
            Path folder = repository.workdir().orElseThrow();

            Files.writeString(folder.resolve("menu.txt"), "soup\nbread\n");
            Commit first = commit(repository, "HEAD", "Start the menu", 0, List.of());
            Files.writeString(folder.resolve("drinks.txt"), "tea\n");
            Commit side = commit(repository, "refs/heads/drinks", "Add drinks", 1, List.of(first));
            Commit merge = commit(repository, "HEAD", "Merge the drinks", 2, List.of(first, side));
            Files.writeString(folder.resolve("menu.txt"), "soup\ncrêpes\n");
            Commit last = commit(repository, "HEAD", "Serve crêpes", 3, List.of(merge));

            printLog(repository);
            System.out.print(repository.diffTreeToTree(merge.tree(), last.tree()).toText(DiffFormat.PATCH));

            Files.writeString(folder.resolve("drinks.txt"), "coffee\n");
            Files.writeString(folder.resolve("notes.txt"), "buy flour\n");
            repository.statusForeach((path, status) -> {
                System.out.println((status.contains(Status.WT_NEW) ? "?? " : " M ") + path);
                return false;
            });

            try {
                repository.revparseSingle("dessert");
            } catch (NotFoundException e) {
                System.err.println("refused: " + e.getMessage());
            }
        }
    }

    /** Commits all that is in the working tree. */
    private static Commit commit(Repository repository, String ref, String message, int hour, List<Commit> parents) {
        try (Index index = repository.index();
                Signature author = Signature.at("Café", "cafe@example.org", START + 3600L * hour, 60)) {
            index.addAll(List.of("*"), AddOption.DEFAULT);
            index.write();
            try (Tree tree = repository.treeLookup(index.writeTree())) {
                String text = Libgit.messagePrettify(message);
                return repository.commitLookup(repository.commitCreate(ref, author, author, text, tree, parents));
            }
        }
    }

    private static void printLog(Repository repository) {
        try (Revwalk walk = repository.revwalk()) {
            walk.sorting(Sort.TOPOLOGICAL.or(Sort.TIME));
            walk.pushHead();
            for (Oid id : walk.ids()) {
                try (Commit commit = repository.commitLookup(id)) {
                    List<String> parents = new ArrayList<>();
                    for (long i = 0; i < commit.parentcount(); i++) {
                        parents.add(Libgit.formatOid(commit.parentId(i).orElseThrow()));
                    }
                    Signature author = commit.author();
                    System.out.println(String.join(
                            "|",
                            Libgit.formatOid(id),
                            String.join(" ", parents),
                            author.name() + " <" + author.email() + "> " + author.when().time(),
                            commit.summary().orElseThrow()));
                }
            }
        }
    }
}
