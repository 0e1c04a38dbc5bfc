package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.formats.yaml.YamlSection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a kind of box wants of a client, and how to know such a box when it refuses to say what it is.
 *
 * @param ports those that it usually listens on
 * @param refusal fits the words with which it refuses a login
 * @param wants empty where nothing is known
 */
record Login(List<String> ports, Pattern refusal, String wants) {
    static final Login UNKNOWN = new Login(List.of(), RuleReader.NOTHING, "");

    static Login read(YamlSection section) {
        return new Login(
                section.texts("ports"),
                section.value("refusal", RuleReader.NOTHING, RuleReader::regex),
                section.text("wants"));
    }
}
