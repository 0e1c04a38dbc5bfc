package io.fabrictwin.formats.hosts;

import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's host lists, such as {@code gpu-[001-004,009],login1} and {@code rack[1-2]-node[1-4]}. */
public final class HostList {
    public static final int MAX_HOSTS = 100_000;

    private static final int MAX_NAME_CHARS = 255;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final Pattern NUMBERED = Pattern.compile("(.*?)(?<!\\d)(\\d{1,9})");

    private HostList() {}

    /** Throws {@link BadInputException} for a list that is malformed or names over {@value #MAX_HOSTS} hosts. */
    public static List<String> expand(String list) {
        List<String> hosts = new ArrayList<>();
        List<String> names = List.of("");
        int at = 0;
        while (at <= list.length()) {
            int end = at;
            while (end < list.length() && "[], ".indexOf(list.charAt(end)) < 0) {
                end++;
            }
            names = append(names, List.of(list.substring(at, end)), list);
            char next = end < list.length() ? list.charAt(end) : ',';
            if (next == '[' || next == ']') {
                int close = list.indexOf(']', end + 1);
                if (next == ']' || close < 0) {
                    throw malformed(list, "its brackets do not match; was it cut off?");
                }
                names = append(names, numbers(list.substring(end + 1, close), list), list);
                end = close;
            } else {
                names.stream().filter(name -> !name.isEmpty()).forEach(hosts::add);
                requireWithinLimit(hosts.size(), list);
                names = List.of("");
            }
            at = end + 1;
        }
        return hosts;
    }

    /**
     * A short list that {@link #expand} turns back into the same hosts, fit for {@code sbatch --exclude}. Only a name's
     * last digits are folded, since Slurm before 23.11 takes nothing after the brackets.
     */
    public static String compress(Collection<String> hosts) {
        Map<String, TreeSet<String>> numbersByPrefix = new TreeMap<>();
        List<String> parts = new ArrayList<>();
        for (String host : hosts.stream().distinct().sorted(NameOrder::compare).toList()) {
            Matcher numbered = NUMBERED.matcher(host);
            if (numbered.matches()) {
                numbersByPrefix
                        .computeIfAbsent(numbered.group(1), unused -> new TreeSet<>(NameOrder::compare))
                        .add(numbered.group(2));
            } else {
                parts.add(host);
            }
        }
        numbersByPrefix.forEach((prefix, numbers) ->
                parts.add(prefix + (numbers.size() == 1 ? numbers.first() : "[" + ranges(List.copyOf(numbers)) + "]")));
        return String.join(",", parts);
    }

    private static String ranges(List<String> numbers) {
        List<String> ranges = new ArrayList<>();
        int first = 0;
        for (int i = 1; i <= numbers.size(); i++) {
            String from = numbers.get(first);
            if (i == numbers.size()
                    || !numbers.get(i).equals(padded(Integer.parseInt(from) + i - first, from.length()))) {
                ranges.add(i - first == 1 ? from : from + "-" + numbers.get(i - 1));
                first = i;
            }
        }
        return String.join(",", ranges);
    }

    private static List<String> numbers(String ranges, String list) {
        List<String> numbers = new ArrayList<>();
        for (String part : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(part.strip());
            if (!range.matches()) {
                throw malformed(list, Text.quote(part) + " is no number or range");
            }
            int from = Integer.parseInt(range.group(1));
            int to = range.group(2) == null ? from : Integer.parseInt(range.group(2));
            if (to < from) {
                throw malformed(list, "the range " + Text.quote(part) + " runs backwards");
            }
            requireWithinLimit(numbers.size() + 1L + to - from, list);
            for (int number = from; number <= to; number++) {
                numbers.add(padded(number, range.group(1).length()));
            }
        }
        return numbers;
    }

    private static List<String> append(List<String> names, List<String> endings, String list) {
        requireWithinLimit((long) names.size() * endings.size(), list);
        if (names.get(0).length() + endings.get(0).length() > MAX_NAME_CHARS) {
            throw malformed(list, "a name is longer than " + MAX_NAME_CHARS + " characters");
        }
        return names.stream()
                .flatMap(name -> endings.stream().map(name::concat))
                .toList();
    }

    private static String padded(int number, int width) {
        String digits = Integer.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }

    private static void requireWithinLimit(long hosts, String list) {
        if (hosts > MAX_HOSTS) {
            throw malformed(list, "it names more than the limit of " + MAX_HOSTS + " hosts");
        }
    }

    private static BadInputException malformed(String list, String why) {
        return new BadInputException(Text.quote(list) + " is not a host list: " + why);
    }
}
