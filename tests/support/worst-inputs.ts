/** Texts that once made redaction quadratic, or that cost it the most: a start, a part that repeats, and an end. */
export const WORST_INPUTS = [
  ['password=', '*', 'x'],
  ['secrets={aa=', '*--=', ''],
  ['password="', 'a\\"', ''],
  ['password: |', '\n a', ''],
  ['secrets:', '\n secrets:', ''],
  ['', 'secrets={', ''],
  ['', '://a:', '" @'],
  ['', 'curl ', ''],
  ['', 'eyJaaaaaaaa.', ''],
  ['', '-----BEGIN PRIVATE KEY-----', ''],
  ['', 'value=a ', 'key'],
  ['', 'a@', ''],
  ['', 'password to ', ''],
  ['', 'sshpass ', ''],
  ['', 'V=q7Zk2Xw9Lp4Rt8Vb1Nm6Hs3Jd5Fg0YcA ', ''],
];
