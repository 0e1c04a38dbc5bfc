package io.fabrictwin.collectors.runtime;

import io.fabrictwin.collectors.fboss.FbossSource;
import io.fabrictwin.collectors.gnmi.GnmiOptions;
import io.fabrictwin.collectors.gnmi.GnmiSource;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.collectors.snmp.SnmpSource;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.List;

/** Reads targets, from the config or from the targets file. */
final class TargetReader {
    private static final int MAX_NAME_CHARS = 253;

    private final GnmiOptions gnmi;
    private final SnmpSource.Defaults snmp;
    private final FbossSource.Settings fboss;

    /** Reads the keys at the top of the config that all targets inherit. */
    TargetReader(YamlSection root) {
        gnmi = GnmiOptions.read(root, GnmiOptions.DEFAULT);
        snmp = new SnmpSource.Defaults(root.section("snmp"));
        fboss = FbossSource.Settings.NONE.with(root.section("fboss"), false);
    }

    /** Reads a mapping of names to targets. */
    List<Target> read(YamlSection targets, boolean isTargetsFile) {
        return targets.keys().stream()
                .map(name -> read(targets, name, isTargetsFile))
                .toList();
    }

    private Target read(YamlSection targets, String name, boolean isTargetsFile) {
        if (name.isBlank()
                || name.length() > MAX_NAME_CHARS
                || name.contains("|")
                || !Text.printable(name).equals(name)) {
            throw targets.error(name, "a target's name is 1 to 253 printable characters, without '|'");
        }
        YamlSection target = targets.section(name);
        List<Source> sources = new ArrayList<>();
        if (target.has("fboss")) {
            String host = target.has("address") ? address(targets, name).host() : null;
            sources.add(FbossSource.of(
                    fboss.with(target.section("fboss"), isTargetsFile),
                    () -> host == null ? address(targets, name).host() : host,
                    MappingOptions.read(target, gnmi.mapping()),
                    target));
        } else if (target.has("address") || !target.has("snmp")) {
            sources.add(new GnmiSource(address(targets, name), GnmiOptions.read(target, gnmi)));
        }
        if (target.has("snmp")) {
            String host =
                    target.value("address", name, text -> Address.parse(text, 1).host());
            sources.add(snmp.read(target.section("snmp"), host));
        }
        return new Target(name, sources);
    }

    /** As in gnmic, a target that gives no address is named by it. */
    private static Address address(YamlSection targets, String name) {
        YamlSection target = targets.section(name);
        if (target.has("address")) {
            return target.value("address", text -> Address.parse(text, GnmiSource.DEFAULT_PORT));
        }
        try {
            return Address.parse(name, GnmiSource.DEFAULT_PORT);
        } catch (BadInputException e) {
            throw targets.error(name, "needs an address, since its name is none");
        }
    }
}
