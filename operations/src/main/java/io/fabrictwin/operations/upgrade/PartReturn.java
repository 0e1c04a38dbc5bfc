package io.fabrictwin.operations.upgrade;

import io.fabrictwin.analytics.store.actions.MaintainedParts.DeviceChange;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Whether one device, port or link end is back from maintenance.
 *
 * @param detail what was seen, as the rest of a sentence that begins with the part's name
 */
public record PartReturn(String part, boolean back, String detail) {
    /** A drain takes links away one by one, so those that count are the most that were up in this time before it went down. */
    private static final long DRAIN_NS = Duration.ofMinutes(10).toNanos();

    /** Takes the device's changes since before the work could have begun, of which there is at least one. */
    static PartReturn ofDevice(List<DeviceChange> changes, long nowNs, Gate.Terms terms, boolean mustRestart) {
        DeviceChange now = changes.get(changes.size() - 1);
        int outage = IntStream.range(0, changes.size())
                .filter(i -> isOut(changes.get(i)))
                .findFirst()
                .orElse(0);
        long linksBefore = changes.get(Math.max(0, outage - 1)).linksUp();
        for (int i = outage - 1;
                i > 0 && changes.get(outage).timeNs() - changes.get(i).timeNs() < DRAIN_NS;
                i--) {
            linksBefore = Math.max(linksBefore, changes.get(i - 1).linksUp());
        }
        String device = now.device();
        if (now.state() != DeviceWindow.State.REPORTING) {
            return new PartReturn(device, false, "is " + Json.label(now.state()));
        }
        if (now.linksUp() == 0 || now.linksUp() < linksBefore) {
            return new PartReturn(
                    device,
                    false,
                    now.linksUp() < 0
                            ? "does not report its links"
                            : "has " + Format.count(now.linksUp(), "link") + " up"
                                    + (linksBefore > 0 ? ", of the " + linksBefore + " that it had" : ""));
        }
        if (mustRestart && !isOut(changes.get(outage))) {
            return new PartReturn(device, false, "has not been seen to go down yet");
        }
        if (changes.size() > 1 && nowNs - now.timeNs() < terms.settle().toNanos()) {
            return new PartReturn(
                    device,
                    false,
                    "has been steady for " + Format.duration((double) (nowNs - now.timeNs())) + " of "
                            + Format.duration((double) terms.settle().toNanos()));
        }
        return new PartReturn(
                device,
                true,
                now.linksUp() < 0 ? "reports" : "reports, with " + Format.count(now.linksUp(), "link") + " up");
    }

    private static boolean isOut(DeviceChange change) {
        return change.state() == DeviceWindow.State.DOWN || change.linksUp() == 0;
    }
}
