module app {
    requires example.tiny;
}
