package io.fabrictwin.operations.alerts;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code alerts} section of the config. */
public final class AlertSettings {
    private final List<Receiver> receivers;
    private final @Nullable Path maintenanceFile;

    private AlertSettings(List<Receiver> receivers, @Nullable Path maintenanceFile) {
        this.receivers = receivers;
        this.maintenanceFile = maintenanceFile;
    }

    public boolean hasReceivers() {
        return !receivers.isEmpty();
    }

    public static AlertSettings read(YamlSection section) {
        List<Receiver> receivers = new ArrayList<>();
        for (Receiver.Protocol protocol : Receiver.Protocol.values()) {
            for (YamlSection entry : section.sections(protocol.label)) {
                Receiver receiver = new Receiver(protocol, url(entry), token(entry));
                if (receivers.stream().anyMatch(other -> other.id().equals(receiver.id()))) {
                    throw entry.error("url", "is listed twice");
                }
                receivers.add(receiver);
            }
        }
        Path maintenanceFile = section.path("maintenance-file");
        if (maintenanceFile != null) {
            Maintenance.read(maintenanceFile);
        }
        return new AlertSettings(List.copyOf(receivers), maintenanceFile);
    }

    List<Receiver> receivers() {
        return receivers;
    }

    @Nullable
    Path maintenanceFile() {
        return maintenanceFile;
    }

    /** A webhook's URL is often its secret, so no message quotes it. */
    private static URI url(YamlSection entry) {
        Secret secret = entry.secret("url");
        URI url;
        try {
            url = new URI(secret == null ? entry.text("url") : secret.reveal());
        } catch (URISyntaxException e) {
            throw entry.error("url", "is not a URL, such as http://alertmanager:9093");
        }
        if (url.getHost() == null || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
            throw entry.error("url", "must begin with http:// or https:// and name a host");
        }
        return url;
    }

    private static @Nullable Secret token(YamlSection entry) {
        Secret token = entry.secret("token");
        if (token != null && !token.reveal().matches("\\p{Graph}+")) {
            throw entry.error("token", "may hold only visible ASCII characters");
        }
        return token;
    }
}
