package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cable in one window, from the end that was asked about.
 *
 * @param peer null where the far end has never been reported
 * @param ends those of the two that have a recent result
 */
public record LinkDetail(Endpoint end, @Nullable Endpoint peer, List<LinkWindow> ends) {
    public static LinkDetail read(WindowParts window, Endpoint end) {
        List<LinkWindow> own = named(window, end);
        Endpoint peer = own.isEmpty() ? null : peer(own.get(0));
        // An end may be silent, or not know its peer, though the peer knows it.
        List<LinkWindow> far = peer != null
                ? named(window, peer)
                : window.linksToward(end.device()).stream()
                        .filter(link -> end.equals(peer(link)))
                        .limit(1)
                        .toList();
        if (own.isEmpty() && far.isEmpty()) {
            DeviceDetail.find(window, end.device());
        }
        return new LinkDetail(
                end,
                far.isEmpty()
                        ? peer
                        : new Endpoint(far.get(0).getDevice(), far.get(0).getLink()),
                Stream.concat(own.stream(), far.stream()).toList());
    }

    static @Nullable Endpoint peer(LinkWindow end) {
        return end.getPeerDevice().isEmpty() ? null : new Endpoint(end.getPeerDevice(), end.getPeerLink());
    }

    private static List<LinkWindow> named(WindowParts window, Endpoint end) {
        return window.linksOf(end.device()).stream()
                .filter(link -> link.getLink().equals(end.name()))
                .toList();
    }
}
