// Prints the example's verdict on each device. Arguments: an allow-list, then the devices, all as JSON.
import java.util.HashMap;
import java.util.Map;
import org.json.JSONException;
import org.json.JSONObject;

public final class AllowlistVerdicts {
  public static void main(String[] arguments) throws JSONException {
    for (int i = 1; i < arguments.length; i++) {
      JSONObject device = new JSONObject(arguments[i]);
      Map<String, String> self = new HashMap<>();
      for (int k = 0; k < device.length(); k++) {
        String key = device.names().getString(k);
        self.put(key, device.getString(key));
      }
      System.out.println(Allowlist.verdict(new JSONObject(arguments[0]), self));
    }
  }
}
