// Matches this device against a gpucensus allow-list. org.json is part of Android.
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

public final class Allowlist {
  public enum Verdict { PASS, FAIL, UNKNOWN }

  private static final String[] DRIVER = {"api", "device", "driver", "device_version"};
  private static final String[] HOST = {"maker", "model", "os_build", "module", "power_mode"};

  /** `self` has the keys of a row. Leave out what does not apply, as the device where there is no OpenCL. */
  public static Verdict verdict(JSONObject list, Map<String, String> self) throws JSONException {
    if (lists(list.getJSONArray("fail"), self)) return Verdict.FAIL;
    return lists(list.getJSONArray("pass"), self) ? Verdict.PASS : Verdict.UNKNOWN;
  }

  private static boolean lists(JSONArray rows, Map<String, String> self) throws JSONException {
    for (int i = 0; i < rows.length(); i++) {
      JSONObject row = rows.getJSONObject(i);
      boolean matches = true;
      for (String key : DRIVER) matches &= same(row, self, key);
      // A desktop GPU's row names no host, and holds on any.
      for (String key : HOST) matches &= !row.has(key) || same(row, self, key);
      if (matches) return true;
    }
    return false;
  }

  private static boolean same(JSONObject row, Map<String, String> self, String key) {
    return row.optString(key).trim().equals(self.getOrDefault(key, "").trim());
  }
}
