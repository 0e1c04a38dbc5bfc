package io.fabrictwin.collectors.prometheus;

import io.fabrictwin.collectors.session.HostFile;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.prometheus.TextExposition;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;

/** A saved page of an exporter, or a saved answer of the query API. */
public final class PrometheusFile {
    private PrometheusFile() {}

    public static boolean recognises(String head) {
        return QueryAnswer.recognises(head) || TextExposition.recognises(head);
    }

    public static StampedFrames read(InputFile input, String head) throws IOException {
        Tally tally = new Tally();
        HostSamples samples = new HostSamples(
                PrometheusProfile.BUILT_IN,
                new HostSamples.Naming("", "", HostFile.host(input)),
                HostFile.savedNs(input),
                tally);
        try {
            if (QueryAnswer.recognises(head)) {
                QueryAnswer.read(input.utf8(), samples);
            } else {
                TextExposition.read(input.utf8(), samples);
            }
        } catch (BadInputException e) {
            String problem = String.valueOf(e.getMessage());
            throw problem.startsWith(input.name()) ? e : new BadInputException(input.name() + ": " + problem, e);
        }
        return new HostFile(
                input, samples.frames(), tally, samples.usedDefaultTime(), "no series that a profile knows");
    }
}
