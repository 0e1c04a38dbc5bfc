package io.fabrictwin.collectors.snmp;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.Secret;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.snmp4j.security.AuthHMAC128SHA224;
import org.snmp4j.security.AuthHMAC192SHA256;
import org.snmp4j.security.AuthHMAC256SHA384;
import org.snmp4j.security.AuthHMAC384SHA512;
import org.snmp4j.security.AuthSHA;
import org.snmp4j.security.AuthenticationProtocol;
import org.snmp4j.security.PrivAES128;
import org.snmp4j.security.PrivAES192;
import org.snmp4j.security.PrivAES256;
import org.snmp4j.security.PrivacyProtocol;
import org.snmp4j.security.nonstandard.PrivAES192With3DESKeyExtension;
import org.snmp4j.security.nonstandard.PrivAES256With3DESKeyExtension;

/** A community, which means v2c, or a user, which means v3 with authentication and privacy. */
sealed interface Credentials {
    int MIN_PASSWORD_CHARS = 8;

    /** SNMP v2c. */
    record Community(Secret community) implements Credentials {}

    /** SNMP v3 authPriv. */
    record User(String name, Auth auth, Secret authPassword, Priv priv, Secret privPassword, String context)
            implements Credentials {}

    enum Auth {
        SHA,
        SHA224,
        SHA256,
        SHA384,
        SHA512;

        AuthenticationProtocol protocol() {
            return switch (this) {
                case SHA -> new AuthSHA();
                case SHA224 -> new AuthHMAC128SHA224();
                case SHA256 -> new AuthHMAC192SHA256();
                case SHA384 -> new AuthHMAC256SHA384();
                case SHA512 -> new AuthHMAC384SHA512();
            };
        }
    }

    /** Those that end in C lengthen their keys as Cisco does. */
    enum Priv {
        AES,
        AES192,
        AES256,
        AES192C,
        AES256C;

        PrivacyProtocol protocol() {
            return switch (this) {
                case AES -> new PrivAES128();
                case AES192 -> new PrivAES192();
                case AES256 -> new PrivAES256();
                case AES192C -> new PrivAES192With3DESKeyExtension();
                case AES256C -> new PrivAES256With3DESKeyExtension();
            };
        }
    }

    /** Reads a section's keys over what it inherits. */
    static Credentials read(YamlSection section, Credentials inherited) {
        Secret community = section.secret("community");
        User base = inherited instanceof User user ? user : null;
        String name = section.optionalText("username");
        Auth auth =
                section.value("auth-protocol", base == null ? Auth.SHA256 : base.auth, text -> named(Auth.class, text));
        Priv priv =
                section.value("priv-protocol", base == null ? Priv.AES : base.priv, text -> named(Priv.class, text));
        Secret authPassword = section.secret("auth-password");
        Secret privPassword = section.secret("priv-password");
        String context = section.text("context", base == null ? "" : base.context);
        if (community != null && name != null) {
            throw section.error("community", "give a community for v2c or a username for v3, not both");
        }
        if (community != null || (name == null && base == null)) {
            if (authPassword != null || privPassword != null) {
                throw section.error("v3's passwords need a username, and no community");
            }
            return community == null ? inherited : new Community(community);
        }
        return new User(
                name == null ? Objects.requireNonNull(base).name : name,
                auth,
                password(
                        section,
                        "auth-password",
                        authPassword != null || base == null ? authPassword : base.authPassword),
                priv,
                password(
                        section,
                        "priv-password",
                        privPassword != null || base == null ? privPassword : base.privPassword),
                context);
    }

    private static Secret password(YamlSection section, String key, @Nullable Secret password) {
        if (password == null || password.reveal().length() < MIN_PASSWORD_CHARS) {
            throw section.error(key, "v3 needs this, with " + MIN_PASSWORD_CHARS + " characters or more");
        }
        return password;
    }

    /** Tools spell these as SHA-256, SHA256 or sha256, and AES or AES-128. */
    private static <E extends Enum<E>> E named(Class<E> type, String text) {
        String plain = text.toLowerCase(Locale.ROOT).replace("-", "");
        return YamlSection.constant(type, plain.replaceFirst("^(aes)128$|^(sha)1$", "$1$2"));
    }
}
