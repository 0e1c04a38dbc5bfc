package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One target's SNMP agent, and how to poll it. */
public final class SnmpSource implements Source {
    private static final int PORT = 161;

    private final Address address;
    private final SnmpSettings settings;

    private SnmpSource(Address address, SnmpSettings settings) {
        this.address = address;
        this.settings = settings;
    }

    /** What every target inherits from the {@code snmp} section at the top of the config. */
    public static final class Defaults {
        private final SnmpSettings settings;

        public Defaults(YamlSection section) {
            settings = SnmpSettings.DEFAULTS.overriddenBy(section);
        }

        /** Reads a target's {@code snmp} section. Without an address, the agent is at port 161 of {@code host}. */
        public SnmpSource read(YamlSection section, String host) {
            return SnmpSource.read(section, host, settings);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Defaults that && settings.equals(that.settings);
        }

        @Override
        public int hashCode() {
            return settings.hashCode();
        }
    }

    /** Reads a section that inherits nothing. */
    public static SnmpSource read(YamlSection section, String host) {
        return read(section, host, SnmpSettings.DEFAULTS);
    }

    private static SnmpSource read(YamlSection section, String host, SnmpSettings inherited) {
        return new SnmpSource(
                section.value("address", new Address(host, PORT), text -> Address.parse(text, PORT)),
                inherited.overriddenBy(section));
    }

    @Override
    public String protocol() {
        return "snmp";
    }

    @Override
    public Session start(SampleSink sink) {
        return new SnmpSession(address, settings, sink).start();
    }

    @Override
    public ProbeResult probe(String device) {
        Tally tally = new Tally();
        Set<String> notes = new LinkedHashSet<>();
        Poller poller = new Poller(
                settings,
                new Poller.Context(
                        device,
                        null,
                        () -> Duration.ofMillis(System.currentTimeMillis()).toNanos(),
                        tally,
                        notes::add));
        List<Frame> frames;
        try (AgentClient agent = AgentClient.open(address, settings)) {
            frames = poller.poll(agent, false);
        } catch (IOException e) {
            throw new UnavailableException("SNMP at " + address + ": " + e.getMessage(), e);
        }
        poller.survey().ports().values().stream()
                .filter(port -> port.kind() == Kind.PORT
                        && port.neighbour() != null
                        && port.neighbour().isSwitch())
                .findFirst()
                .ifPresent(port -> notes.add("LLDP hears a switch on " + Text.quote(port.name())
                        + ", which 'links' makes a host port; if it is a fabric link, add it there"));
        return new ProbeResult(protocol(), poller.identity(), poller.profileName(), frames, tally, List.copyOf(notes));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SnmpSource that && address.equals(that.address) && settings.equals(that.settings);
    }

    @Override
    public int hashCode() {
        return Objects.hash(address, settings);
    }

    @Override
    public String toString() {
        return "snmp " + address;
    }
}
