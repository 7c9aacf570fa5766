package bindgen_package;

/** Stands in for the generated superclass of the manager. */
abstract class Factories {
    abstract Manager bindgenManager();
}
