package io.fabrictwin.collectors.gnmi.decode;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.gnmi.wire.Notification;
import java.util.Map;

/** A mapper of a box named {@code box}, with all that it has sent and counted. */
final class Mapped {
    final Seen seen = new Seen();
    final Tally tally = new Tally();
    final PathMapper mapper;

    Mapped(String profile) {
        this("box", profile, MappingOptions.DEFAULT, new Directory());
    }

    Mapped(String box, String profile, MappingOptions options, Directory directory) {
        mapper = new PathMapper(box, GnmiProfile.REGISTRY.find(profile), options, directory, tally, seen::accept);
    }

    /** Maps one sample, and returns the latest of every series. */
    Map<String, String> sample(Notification... notes) {
        return sampleAt(Notes.T0, notes);
    }

    Map<String, String> sampleAt(long arrivalNs, Notification... notes) {
        for (Notification note : notes) {
            mapper.notification(note, arrivalNs);
        }
        mapper.flush();
        return seen.latest();
    }
}
