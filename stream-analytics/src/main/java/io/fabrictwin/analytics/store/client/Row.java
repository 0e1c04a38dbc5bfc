package io.fabrictwin.analytics.store.client;

import com.clickhouse.client.api.data_formats.ClickHouseBinaryFormatReader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The present row of an answer. Columns count from 1. */
public final class Row {
    private final ClickHouseBinaryFormatReader reader;

    Row(ClickHouseBinaryFormatReader reader) {
        this.reader = reader;
    }

    public String getString(int column) {
        return reader.getString(column);
    }

    public long getLong(int column) {
        return reader.<Number>readValue(column).longValue();
    }

    /** NULL is NaN. */
    public double getDouble(int column) {
        return getObject(column) instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    public boolean getBoolean(int column) {
        return reader.getBoolean(column);
    }

    public @Nullable Object getObject(int column) {
        return reader.readValue(column);
    }

    public <V> Map<String, V> getMap(int column) {
        return reader.readValue(column);
    }

    public <T> List<T> getList(int column) {
        return reader.getList(column);
    }
}
