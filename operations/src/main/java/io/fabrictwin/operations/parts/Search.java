package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.NameSearch;
import io.fabrictwin.analytics.store.read.NameSearch.Match;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The devices, links, ports, VOQs, hosts, jobs and incidents whose names hold each word that was typed. An exact name comes first. */
public record Search(List<Match> matches) {
    private static final int OF_EACH_KIND = 6;
    private static final int MOST_WORDS = 8;

    public static Search find(Store store, StoredRun run, HostPorts hosts, long atNs, String typed) {
        String text = typed.strip();
        if (text.isEmpty()) {
            return new Search(List.of());
        }
        List<String> words = Arrays.stream(text.toLowerCase(Locale.ROOT).split("\\s+"))
                .limit(MOST_WORDS)
                .toList();
        NameSearch names = store.names(run.scope());
        Windowed<FabricWindow> last = run.latestFabric(TimeRange.until(atNs));
        List<Match> all = new ArrayList<>();
        if (last != null) {
            WindowParts window = run.at(last);
            all.addAll(holding(
                    words,
                    window.devices().stream()
                            .map(device -> new Match("device", device.getDevice(), device.getRole()))));
            all.addAll(within(window, text, words));
        }
        all.addAll(names.ends(words, OF_EACH_KIND));
        all.addAll(holding(
                words,
                hosts.all().stream()
                        .map(port -> new Match("host", port.host(), ""))
                        .distinct()));
        all.addAll(names.jobs(words, OF_EACH_KIND));
        all.addAll(names.incidents(words, OF_EACH_KIND));
        return new Search(all.stream()
                .distinct()
                .sorted(Comparator.comparing(match -> !match.name().equalsIgnoreCase(text)))
                .toList());
    }

    /** After {@code device|}, its ports and links that give only counters are found too, and after {@code device|port} its VOQs. */
    private static List<Match> within(WindowParts window, String text, List<String> words) {
        List<String> parts = List.of(text.split("\\|", -1));
        if (parts.size() < 2) {
            return List.of();
        }
        String device = parts.get(0);
        List<Match> found = new ArrayList<>(holding(
                words,
                Stream.concat(
                        window.linksOf(device).stream()
                                .map(link -> new Match("link", device + "|" + link.getLink(), "")),
                        window.portsOf(List.of(device)).stream()
                                .map(port -> new Match("port", PortRow.name(port), "")))));
        // A VOQ's whole name begins with its ingress device, and so has its egress device second.
        for (String egress : parts.subList(0, 2)) {
            found.addAll(holding(
                    words,
                    window.voqsToward(egress).stream()
                            .map(voq -> new Match(
                                    "voq",
                                    voq.getIngressDevice() + "|"
                                            + new VoqName(egress, voq.getEgressPort(), voq.getTrafficClass()),
                                    ""))));
        }
        return found;
    }

    private static List<Match> holding(List<String> words, Stream<Match> candidates) {
        return candidates
                .filter(match -> words.stream().allMatch(match.name().toLowerCase(Locale.ROOT)::contains))
                .sorted(Comparator.comparingInt((Match match) -> match.name().length())
                        .thenComparing(Match::name, NameOrder::compare))
                .limit(OF_EACH_KIND)
                .toList();
    }
}
