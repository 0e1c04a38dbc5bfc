package io.fabrictwin.embedded;

import java.nio.file.Path;

/** Where this system keeps a user's files. */
public final class UserFolders {
    private UserFolders() {}

    public static Path data() {
        return folder("XDG_DATA_HOME", ".local/share", "Library/Application Support");
    }

    public static Path cache() {
        return folder("XDG_CACHE_HOME", ".cache", "Library/Caches");
    }

    private static Path folder(String variable, String onLinux, String onMac) {
        Path chosen = Path.of(System.getenv().getOrDefault(variable, ""));
        if (!chosen.isAbsolute()) {
            Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
            chosen = home.resolve(System.getProperty("os.name").startsWith("Mac") ? onMac : onLinux);
        }
        return chosen.resolve("fabric-twin").toAbsolutePath();
    }
}
